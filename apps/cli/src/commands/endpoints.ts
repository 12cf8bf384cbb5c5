import type { Command } from 'commander';
import { route } from '../client/api-client';
import { Failure } from '../failure';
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
  latest_delivery: { state: string } | null;
}

interface EndpointOptions extends Output {
  url?: string;
  name?: string;
  description?: string;
  events?: string[];
  filter?: string;
  rateLimit?: number;
  header?: Record<string, string>;
  ordered?: boolean;
  user?: string;
  scope?: string;
  signature?: string;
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
    .option('--ordered', 'deliver in the order of acceptance')
    .option('--no-ordered');

const bodyOf = (options: EndpointOptions): object => ({
  url: options.url,
  name: options.name,
  description: options.description,
  event_types: options.events,
  filter: options.filter === '' ? null : options.filter,
  rate_limit: options.rateLimit === 0 ? null : options.rateLimit,
  headers: options.header,
  ordered: options.ordered,
  user_id: options.user,
  scope: options.scope,
  signature: options.signature,
});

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

  clientCommand(endpoints, 'show <workspace> <endpoint>', 'show an endpoint').action(
    async (ws: string, id: string, options: Output) =>
      print(await api().get(pathOf(ws, id)), options),
  );

  withEditableFields(
    clientCommand(endpoints, 'create <workspace> <url>', 'create an endpoint and print its secret'),
  )
    .option('--scope <scope>', 'workspace or user')
    .option('--user <user>', 'its owner')
    .option('--signature <kind>', 'hmac or ed25519')
    .action(async (ws: string, url: string, options: EndpointOptions) => {
      const body = bodyOf({ ...options, url });
      print(await api().send('POST', route`/v1/workspaces/${ws}/endpoints`, body), options);
    });

  withEditableFields(
    clientCommand(endpoints, 'update <workspace> <endpoint>', 'change the given fields'),
  )
    .option('--url <url>')
    .action(async (ws: string, id: string, options: EndpointOptions) =>
      print(await api().send('PATCH', pathOf(ws, id), bodyOf(options)), options),
    );

  clientCommand(endpoints, 'delete <workspace> <endpoint>', 'delete an endpoint and its log')
    .option('--yes', 'confirm it')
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

  for (const [verb, description] of [
    ['secret', 'print its secret, where the profile allows'],
    ['rotate-secret', 'give it a new secret; the old one also signs for a while'],
  ] as const) {
    action(verb, description).action(async (ws: string, id: string, options: Output) =>
      print(await api().send('POST', `${pathOf(ws, id)}/${verb}`), options),
    );
  }

  action('test', 'send the test event now and show the answer').action(
    async (ws: string, id: string, options: Output) => {
      const attempt = await api().send<{ error_code: string | null }>(
        'POST',
        `${pathOf(ws, id)}/test`,
      );
      print(attempt, options);
      if (attempt.error_code) throw new Failure(`The test failed: ${attempt.error_code}`);
    },
  );

  action('recover', 'send again everything that never got through')
    .requiredOption('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time)
    .action(
      async (
        ws: string,
        id: string,
        { json, ...body }: Output & { since: string; until?: string },
      ) => print(await api().send('POST', `${pathOf(ws, id)}/recover`, body), { json }),
    );
}
