import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { route } from '../client/api-client';
import { readChunks, readJsonFile } from '../client/files';
import { editHeaders, type HeaderFields } from '../client/headers';
import { Failure } from '../failure';
import { note } from '../terminal/output';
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
import { header, names, time, wholeNumber } from './options';

interface Endpoint {
  id: string;
  name: string | null;
  url: string;
  scope: string;
  status: string;
  disabled_reason: string | null;
  blocked_by: string | null;
  event_types: string[];
  headers: HeaderFields;
  latest_delivery: { state: string } | null;
}

interface EndpointOptions extends Output {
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
  user?: string;
  scope?: string;
  signature?: string;
}

interface RotationOptions extends Output {
  overlap?: string;
  secret?: string;
}

const pathOf = (ws: string, id: string): string => route`/v1/workspaces/${ws}/endpoints/${id}`;

const withEditableFields = (command: Command): Command =>
  command
    .option('--name <name>')
    .option('--description <text>')
    .option('--events <types>', 'comma-separated names or patterns such as invoice.*', names)
    .option('--filter <expression>', "a condition on the event's data; empty for none")
    .option('--rate-limit <n>', 'requests a second; 0 for none of its own', wholeNumber(0))
    .option('--header <header>', '"Name: value", sent with each request; may be repeated', header)
    .option('--oauth <file>', 'JSON with token_url, client_id and client_secret')
    .option('--tls <file>', 'JSON with cert and key, or ca, in PEM')
    .option('--ordered', 'deliver in the order of acceptance')
    .option('--no-ordered');

async function credentialsIn(file: string | false | undefined): Promise<unknown> {
  if (file === undefined) return undefined;
  return file === false ? null : (await readJsonFile(file)).value;
}

const bodyOf = async (options: EndpointOptions): Promise<object> => ({
  url: options.url,
  name: options.name,
  description: options.description,
  event_types: options.events,
  filter: options.filter === '' ? null : options.filter,
  rate_limit: options.rateLimit === 0 ? null : options.rateLimit,
  headers: options.header,
  oauth: await credentialsIn(options.oauth),
  tls: await credentialsIn(options.tls),
  ordered: options.ordered,
  user_id: options.user,
  scope: options.scope,
  signature: options.signature,
});

/** The API replaces headers as a whole, so the change is tied to the version that was read. */
async function withAllHeaders(path: string, options: EndpointOptions): Promise<EndpointOptions> {
  const { header: set, removeHeader: removed } = options;
  if (!set && !removed) return options;
  const { record, etag } = await api().getVersion<Endpoint>(path);
  return {
    ifMatch: etag,
    ...options,
    header: editHeaders(record.headers, set ?? {}, removed ?? []),
  };
}

function statusOf({ status, disabled_reason, blocked_by }: Endpoint): string {
  const reason = disabled_reason ?? blocked_by;
  return reason ? `${status} (${reason})` : status;
}

export function addEndpointCommands(program: Command): void {
  const endpoints = program.command('endpoints').description("a workspace's webhook URLs");
  addRecords(endpoints);
  addActions(endpoints);
}

function addRecords(endpoints: Command): void {
  listCommand(endpoints, 'list <workspace>', 'list endpoints').action(
    (ws: string, options: ListOptions) =>
      printList<Endpoint>(route`/v1/workspaces/${ws}/endpoints`, options, {
        ID: 'id',
        NAME: 'name',
        STATUS: statusOf,
        LATEST: ({ latest_delivery }) => latest_delivery?.state,
        SCOPE: 'scope',
        EVENTS: ({ event_types }) => (event_types.length > 0 ? event_types : 'all'),
        URL: 'url',
      }),
  );

  versionedCommand(endpoints, 'show <workspace> <endpoint>', 'show an endpoint').action(
    (ws: string, id: string, options: Output) => printVersioned(pathOf(ws, id), options),
  );

  withEditableFields(
    clientCommand(endpoints, 'create <workspace> <url>', 'create an endpoint and print its secret'),
  )
    .option('--scope <scope>', 'workspace or user')
    .option('--user <user>', 'its owner')
    .option('--signature <kind>', 'hmac or ed25519')
    .addOption(idempotencyKey())
    .action(async (ws: string, url: string, options: EndpointOptions) => {
      const body = await bodyOf({ ...options, url });
      print(
        await api().send('POST', route`/v1/workspaces/${ws}/endpoints`, body, options),
        options,
      );
    });

  withEditableFields(
    clientCommand(endpoints, 'update <workspace> <endpoint>', 'change the given fields'),
  )
    .option('--url <url>', 'another origin needs its headers, --oauth and --tls again')
    .option('--remove-header <names>', 'comma-separated; the other headers stay', names)
    .option('--no-oauth', 'remove its OAuth credentials')
    .option('--no-tls', 'remove its certificates')
    .addOption(ifMatch())
    .action(async (ws: string, id: string, options: EndpointOptions) => {
      const path = pathOf(ws, id);
      const change = await withAllHeaders(path, options);
      print(await api().send('PATCH', path, await bodyOf(change), change), options);
    });

  clientCommand(endpoints, 'delete <workspace> <endpoint>', 'delete an endpoint and its log')
    .option('--yes', 'confirm it')
    .addOption(ifMatch())
    .action((ws: string, id: string, options: Output & { yes?: boolean }) => {
      requireYes(options, `${id} and its log`);
      return remove(pathOf(ws, id), id, options);
    });
}

function addActions(endpoints: Command): void {
  const action = (verb: string, description: string): Command =>
    clientCommand(endpoints, `${verb} <workspace> <endpoint>`, description);

  for (const [verb, status] of [
    ['enable', 'active'],
    ['disable', 'disabled'],
  ] as const) {
    action(verb, `${verb} an endpoint`).action(async (ws: string, id: string, options: Output) =>
      report(await api().send('PATCH', pathOf(ws, id), { status }), options, `${id} is ${status}`),
    );
  }

  action('secret', 'print its secret, where the profile allows').action(
    async (ws: string, id: string, options: Output) =>
      print(await api().send('POST', `${pathOf(ws, id)}/secret`), options),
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
      print(await api().send('POST', `${pathOf(ws, id)}/rotate-secret`, body, options), options);
    });

  action('test', 'send the test event now and show the answer')
    .addOption(idempotencyKey())
    .action(async (ws: string, id: string, options: Output) => {
      const attempt = await api().send<{
        error_code: string | null;
        filter_matched: boolean | null;
      }>('POST', `${pathOf(ws, id)}/test`, undefined, options);
      print(attempt, options);
      if (attempt.filter_matched === false && !options.json) {
        note("The endpoint's filter would have held this event back. A test is sent regardless");
      }
      if (attempt.error_code) throw new Failure(`The test failed: ${attempt.error_code}`);
    });

  action('recover', 'send again everything that never got through')
    .requiredOption('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time)
    .addOption(idempotencyKey())
    .action(async (ws: string, id: string, options: Output & { since: string; until?: string }) => {
      const body = { since: options.since, until: options.until };
      print(await api().send('POST', `${pathOf(ws, id)}/recover`, body, options), options);
    });
}
