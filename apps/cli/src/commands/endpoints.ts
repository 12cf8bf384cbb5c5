import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { readChunks, readJsonFile } from '../client/files';
import { editHeaders, type HeaderFields } from '../client/headers';
import { Failure } from '../failure';
import { note, printTable } from '../terminal/output';
import {
  api,
  clientCommand,
  idempotencyKey,
  ifMatch,
  listCommand,
  print,
  printList,
  printVersioned,
  remove,
  report,
  requireYes,
  versionedCommand,
  type ListOptions,
  type Output,
} from './client-command';
import { addEndpointJobCommands } from './incidents';
import {
  editMetadata,
  editsMetadata,
  metadataFilter,
  type MetadataOptions,
  newMetadata,
  withMetadataEdits,
} from './metadata';
import { header, limitOf, names, rate, SUSPENSION_VERBS, time } from './options';

type Settings = Schemas['UpdateEndpoint'];
type NewEndpoint = Schemas['CreateEndpoint'];

interface EndpointOptions extends Output, MetadataOptions {
  url?: string;
  name?: string;
  description?: string;
  events?: string[];
  filter?: string;
  rateLimit?: number;
  header?: HeaderFields;
  removeHeader?: string[];
  /** A file, or false to remove it. */
  oauth?: string | false;
  tls?: string | false;
  ordered?: boolean;
  suspended?: boolean;
  user?: string;
  scope?: NewEndpoint['scope'];
  signature?: NewEndpoint['signature'];
}

interface RotationOptions extends Output {
  overlap?: string;
  secret?: string;
}

const withEditableFields = (command: Command): Command =>
  command
    .option('--name <name>')
    .option('--description <text>')
    .option('--events <types>', 'comma-separated names or patterns such as invoice.*', names)
    .option('--filter <expression>', "a condition on the event's data; empty for none")
    .option(
      '--rate-limit <n>',
      'requests a second, such as 0.5 or 1/60; 0 for none of its own',
      rate,
    )
    .option('--header <header>', '"Name: value", sent with each request; may be repeated', header)
    .option('--oauth <file>', 'JSON with token_url, client_id and client_secret')
    .option('--tls <file>', 'JSON with cert and key, or ca, in PEM')
    .option('--ordered', 'deliver in the order of acceptance')
    .option('--no-ordered')
    .option('--suspended', 'let its deliveries wait')
    .option('--no-suspended');

/** The API checks what the file holds. */
async function credentialsIn<Fields>(
  file: string | false | undefined,
): Promise<Fields | null | undefined> {
  if (file === undefined) return undefined;
  return file === false ? null : ((await readJsonFile(file)).value as Fields);
}

const bodyOf = async (options: EndpointOptions): Promise<Settings> => ({
  url: options.url,
  name: options.name,
  description: options.description,
  event_types: options.events,
  filter: options.filter === '' ? null : options.filter,
  rate_limit: limitOf(options.rateLimit),
  headers: options.header,
  oauth: await credentialsIn<Schemas['OAuthSettings']>(options.oauth),
  tls: await credentialsIn<Schemas['TlsSettings']>(options.tls),
  ordered: options.ordered,
  suspended: options.suspended,
  metadata: options.metadata,
});

/** The API replaces headers and metadata whole, so the change is tied to the version that was read. */
async function withStoredValues(
  path: { ws: string; id: string },
  options: EndpointOptions,
): Promise<EndpointOptions> {
  const { header: set, removeHeader: removed } = options;
  const editsHeaders = (set ?? removed) !== undefined;
  if (!editsHeaders && !editsMetadata(options)) return options;
  const { record, etag } = await api().getVersion('GET /v1/workspaces/{ws}/endpoints/{id}', {
    path,
  });
  return {
    ifMatch: etag,
    ...options,
    header: editsHeaders ? editHeaders(record.headers, set ?? {}, removed ?? []) : undefined,
    metadata: editMetadata(record.metadata, options),
  };
}

function statusOf(endpoint: Schemas['EndpointView']): string {
  const { status, disabled_reason, blocked_by, suspended_by } = endpoint;
  const reasons = [
    disabled_reason ?? blocked_by,
    suspended_by && `${suspended_by} suspended`,
  ].filter(Boolean);
  return reasons.length > 0 ? `${status} (${reasons.join(', ')})` : status;
}

export function addEndpointCommands(program: Command): void {
  const endpoints = program.command('endpoints').description("a workspace's webhook URLs");
  addRecords(endpoints);
  addActions(endpoints);
  addEndpointJobCommands(endpoints);
}

function addRecords(endpoints: Command): void {
  listCommand(endpoints, 'list <workspace>', 'list endpoints')
    .addOption(metadataFilter())
    .action((ws: string, options: ListOptions & MetadataOptions) =>
      printList(
        'GET /v1/workspaces/{ws}/endpoints',
        { path: { ws }, query: { metadata: options.metadata } },
        options,
        {
          ID: 'id',
          NAME: 'name',
          STATUS: statusOf,
          LATEST: ({ latest_delivery }) => latest_delivery?.state,
          SCOPE: 'scope',
          EVENTS: ({ event_types }) => (event_types.length > 0 ? event_types : 'all'),
          URL: 'url',
        },
      ),
    );

  versionedCommand(endpoints, 'show <workspace> <endpoint>', 'show an endpoint').action(
    (ws: string, id: string, options: Output) =>
      printVersioned('GET /v1/workspaces/{ws}/endpoints/{id}', { path: { ws, id } }, options),
  );

  withEditableFields(
    clientCommand(endpoints, 'create <workspace> <url>', 'create an endpoint and print its secret'),
  )
    .option('--scope <scope>', 'workspace or user')
    .option('--user <user>', 'its owner')
    .option('--signature <kind>', 'hmac or ed25519')
    .addOption(newMetadata())
    .addOption(idempotencyKey())
    .action(async (ws: string, url: string, options: EndpointOptions) => {
      const { user, scope, signature } = options;
      const body = { ...(await bodyOf(options)), url, user_id: user, scope, signature };
      print(
        await api().send('POST /v1/workspaces/{ws}/endpoints', { path: { ws }, body }, options),
        options,
      );
    });

  withEditableFields(
    withMetadataEdits(
      clientCommand(endpoints, 'update <workspace> <endpoint>', 'change the given fields'),
    ),
  )
    .option('--url <url>', 'another origin needs its headers, --oauth and --tls again')
    .option('--remove-header <names>', 'comma-separated; the other headers stay', names)
    .option('--no-oauth', 'remove its OAuth credentials')
    .option('--no-tls', 'remove its certificates')
    .addOption(ifMatch())
    .action(async (ws: string, id: string, options: EndpointOptions) => {
      const path = { ws, id };
      const change = await withStoredValues(path, options);
      const request = { path, body: await bodyOf(change) };
      print(await api().send('PATCH /v1/workspaces/{ws}/endpoints/{id}', request, change), options);
    });

  clientCommand(endpoints, 'delete <workspace> <endpoint>', 'delete an endpoint and its log')
    .option('--yes', 'confirm it')
    .addOption(ifMatch())
    .action((ws: string, id: string, options: Output & { yes?: boolean }) => {
      requireYes(options, `${id} and its log`);
      return remove('DELETE /v1/workspaces/{ws}/endpoints/{id}', { path: { ws, id } }, id, options);
    });
}

function addActions(endpoints: Command): void {
  const action = (verb: string, description: string): Command =>
    clientCommand(endpoints, `${verb} <workspace> <endpoint>`, description);

  for (const [verb, status] of [
    ['enable', 'active'],
    ['disable', 'disabled'],
  ] as const) {
    action(verb, `${verb} an endpoint`).action(async (ws: string, id: string, options: Output) => {
      const request = { path: { ws, id }, body: { status } };
      const endpoint = await api().send('PATCH /v1/workspaces/{ws}/endpoints/{id}', request);
      report(endpoint, options, `${id} is ${status}`);
    });
  }

  for (const { verb, suspended, effect } of SUSPENSION_VERBS) {
    action(verb, `${effect} an endpoint`).action(
      async (ws: string, id: string, options: Output) => {
        const request = { path: { ws, id }, body: { suspended } };
        const endpoint = await api().send('PATCH /v1/workspaces/{ws}/endpoints/{id}', request);
        const wider = endpoint.suspended_by
          ? `, but the ${endpoint.suspended_by} is suspended`
          : '';
        report(endpoint, options, `${id} is ${suspended ? 'suspended' : `resumed${wider}`}`);
      },
    );
  }

  action('secret', 'print its secret, where the profile allows').action(
    async (ws: string, id: string, options: Output) =>
      print(
        await api().send('POST /v1/workspaces/{ws}/endpoints/{id}/secret', { path: { ws, id } }),
        options,
      ),
  );

  action('rotate-secret', 'give it a new secret; the old one also signs for a while')
    .option('--overlap <duration>', 'for how long, such as 1h; 0s revokes all old secrets at once')
    .option('--secret <secret>', 'one of your own, or - to read it from standard input')
    .addOption(idempotencyKey())
    .action(async (ws: string, id: string, options: RotationOptions) => {
      const { overlap, secret } = options;
      const body = {
        overlap,
        secret: secret === '-' ? (await text(readChunks('-'))).trim() : secret,
      };
      const request = { path: { ws, id }, body };
      print(
        await api().send('POST /v1/workspaces/{ws}/endpoints/{id}/rotate-secret', request, options),
        options,
      );
    });

  action('secrets', 'list the secrets that sign, without showing them').action(
    async (ws: string, id: string, options: Output) => {
      const request = { path: { ws, id } };
      const list = await api().send('GET /v1/workspaces/{ws}/endpoints/{id}/secrets', request);
      print(list, options, ({ data }) =>
        printTable(data, {
          ID: 'id',
          ENDING: 'ending',
          'SIGNS UNTIL': ({ expires_at }) => expires_at ?? 'it is rotated',
        }),
      );
    },
  );

  action('revoke-secret', 'stop one old secret from signing')
    .argument('<secret>', 'its id, as `secrets` lists it')
    .addOption(ifMatch())
    .action(async (ws: string, id: string, secret: string, options: Output) => {
      const request = { path: { ws, id, secret } };
      await api().send(
        'DELETE /v1/workspaces/{ws}/endpoints/{id}/secrets/{secret}',
        request,
        options,
      );
      report({ id: secret, revoked: true }, options, `Revoked ${secret}`);
    });

  action('test', 'send the test event now and show the answer')
    .addOption(idempotencyKey())
    .action(async (ws: string, id: string, options: Output) => {
      const request = { path: { ws, id } };
      const attempt = await api().send(
        'POST /v1/workspaces/{ws}/endpoints/{id}/test',
        request,
        options,
      );
      print(attempt, options);
      if (attempt.filter_matched === false && !options.json) {
        note("The endpoint's filter would have held this event back. A test is sent regardless");
      }
      if (attempt.error_code) throw new Failure(`The test failed: ${attempt.error_code}`);
    });

  action('missed', 'count the events that a recovery would send')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .action(async (ws: string, id: string, options: Output & { since?: string }) => {
      const request = { path: { ws, id }, query: { since: options.since } };
      print(await api().send('GET /v1/workspaces/{ws}/endpoints/{id}/missed', request), options);
    });
}
