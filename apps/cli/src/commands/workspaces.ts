import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { Refused } from '../client/api-client';
import { say } from '../terminal/output';
import {
  api,
  clientCommand,
  listCommand,
  print,
  printList,
  remove,
  report,
  requireYes,
  type ListOptions,
  type Output,
} from './client-command';
import {
  editMetadata,
  editsMetadata,
  type Metadata,
  metadataFilter,
  type MetadataOptions,
  withMetadataEdits,
} from './metadata';
import { limitOf, rate, SUSPENSION_VERBS, wholeNumber } from './options';

interface WorkspaceOptions extends Output, MetadataOptions {
  name?: string;
  profile?: string;
  externalId?: string;
  webhooks?: boolean;
  webhooksDisabledReason?: Schemas['PutWorkspace']['webhooks_disabled_reason'];
  workspaceScope?: boolean;
  ingestLimit?: number;
  rateLimit?: number;
  suspended?: boolean;
  force?: boolean;
}

interface UserOptions extends Output {
  name?: string | false;
  email?: string | false;
  admin?: boolean;
  active?: boolean;
}

/** Commander gives false for `--no-name`. */
const orNull = (text?: string | false): string | null | undefined => (text === false ? null : text);

const WAYS_TO_SAVE = [
  {
    verb: 'put',
    method: 'PUT',
    description: (thing: string): string => `create a ${thing}, or change the given fields`,
  },
  {
    verb: 'update',
    method: 'PATCH',
    description: (thing: string): string => `change the given fields of a ${thing} that exists`,
  },
] as const;

/** None for a workspace that is yet to be created. */
async function metadataOf(ws: string): Promise<Metadata> {
  try {
    return (await api().send('GET /v1/workspaces/{ws}', { path: { ws } })).metadata;
  } catch (error) {
    if (error instanceof Refused && error.status === 404) return {};
    throw error;
  }
}

export function addWorkspaceCommands(program: Command): void {
  addWorkspaces(program.command('workspaces').description("your customers' accounts"));
  addUsers(program.command('users').description('the people in a workspace'));

  clientCommand(program, 'portal-link <workspace> <user>', 'print a short-lived link to the portal')
    .option('--expires-in <duration>', 'how long it works, such as 24h')
    .option('--read-only', 'it may read, but no secret')
    .action(
      async (
        ws: string,
        user: string,
        options: Output & { expiresIn?: string; readOnly?: boolean },
      ) => {
        const body = { user_id: user, expires_in: options.expiresIn, read_only: options.readOnly };
        const link = await api().send('POST /v1/workspaces/{ws}/portal-links', {
          path: { ws },
          body,
        });
        print(link, options, ({ url }) => say(url));
      },
    );
}

function addWorkspaces(workspaces: Command): void {
  listCommand(workspaces, 'list', 'list workspaces')
    .addOption(metadataFilter())
    .action((options: ListOptions & MetadataOptions) =>
      printList('GET /v1/workspaces', { query: { metadata: options.metadata } }, options, {
        ID: 'id',
        NAME: 'name',
        PROFILE: 'profile',
        WEBHOOKS: 'webhooks_enabled',
        SUSPENDED: 'suspended',
        CREATED: 'created_at',
      }),
    );

  clientCommand(workspaces, 'show <workspace>', 'show a workspace').action(
    async (ws: string, options: Output) =>
      print(await api().send('GET /v1/workspaces/{ws}', { path: { ws } }), options),
  );

  for (const { verb, method, description } of WAYS_TO_SAVE) {
    withMetadataEdits(clientCommand(workspaces, `${verb} <workspace>`, description('workspace')))
      .option('--name <name>')
      .option('--profile <profile>', 'its webhook contract; standard for a new one')
      .option('--external-id <id>', 'its id in envelopes')
      .option('--webhooks', 'turn its webhooks on')
      .option('--no-webhooks', 'turn its webhooks off')
      .option('--webhooks-disabled-reason <reason>', 'with --no-webhooks: manual or not_included')
      .option('--workspace-scope', 'allow workspace endpoints')
      .option('--no-workspace-scope', 'allow only user endpoints')
      .option('--ingest-limit <n>', 'events a second; 0 for no limit', wholeNumber(0))
      .option(
        '--rate-limit <n>',
        'requests a second to all its endpoints, such as 0.5; 0 for no limit',
        rate,
      )
      .option('--suspended', 'accept its events, and let their deliveries wait')
      .option('--no-suspended')
      .option('--force', 'change its profile although it has endpoints')
      .action(async (ws: string, options: WorkspaceOptions) => {
        const body = {
          name: options.name,
          profile: options.profile,
          external_id: options.externalId,
          webhooks_enabled: options.webhooks,
          webhooks_disabled_reason: options.webhooksDisabledReason,
          workspace_scope_enabled: options.workspaceScope,
          ingest_limit: limitOf(options.ingestLimit),
          rate_limit: limitOf(options.rateLimit),
          suspended: options.suspended,
          metadata: editMetadata(editsMetadata(options) ? await metadataOf(ws) : {}, options),
          force: options.force,
        };
        print(await api().send(`${method} /v1/workspaces/{ws}`, { path: { ws }, body }), options);
      });
  }

  for (const { verb, suspended, effect } of SUSPENSION_VERBS) {
    clientCommand(workspaces, `${verb} <workspace>`, `${effect} its endpoints`).action(
      async (ws: string, options: Output) => {
        const request = { path: { ws }, body: { suspended } };
        const workspace = await api().send('PATCH /v1/workspaces/{ws}', request);
        report(workspace, options, `${ws} is ${suspended ? 'suspended' : 'resumed'}`);
      },
    );
  }

  clientCommand(workspaces, 'delete <workspace>', 'delete a workspace and everything in it')
    .option('--yes', 'confirm it')
    .action((ws: string, options: Output & { yes?: boolean }) => {
      requireYes(options, `${ws} with its endpoints, keys and log`);
      return remove('DELETE /v1/workspaces/{ws}', { path: { ws } }, ws, options);
    });
}

function addUsers(users: Command): void {
  listCommand(users, 'list <workspace>', 'list users').action((ws: string, options: ListOptions) =>
    printList('GET /v1/workspaces/{ws}/users', { path: { ws } }, options, {
      ID: 'id',
      NAME: 'name',
      EMAIL: 'email',
      ADMIN: 'admin',
      ACTIVE: 'active',
    }),
  );

  for (const { verb, method, description } of WAYS_TO_SAVE) {
    clientCommand(users, `${verb} <workspace> <user>`, description('user'))
      .option('--name <name>')
      .option('--no-name', 'remove their name')
      .option('--email <address>')
      .option('--no-email', 'remove their address')
      .option('--admin')
      .option('--no-admin')
      .option('--active')
      .option('--no-active')
      .action(async (ws: string, user: string, { json, name, email, ...rest }: UserOptions) => {
        const body = { ...rest, name: orNull(name), email: orNull(email) };
        const request = { path: { ws, user }, body };
        print(await api().send(`${method} /v1/workspaces/{ws}/users/{user}`, request), { json });
      });
  }

  clientCommand(users, 'delete <workspace> <user>', 'delete a user')
    .option('--yes', 'confirm it')
    .action((ws: string, user: string, options: Output & { yes?: boolean }) => {
      requireYes(options, `the user ${user}`);
      return remove(
        'DELETE /v1/workspaces/{ws}/users/{user}',
        { path: { ws, user } },
        user,
        options,
      );
    });
}
