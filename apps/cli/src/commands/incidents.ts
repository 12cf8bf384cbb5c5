import type { Schemas } from '@hookjet/client';
import { type Command, Option } from 'commander';
import { Failure } from '../failure';
import { type JobOptions, type JobOrder, runJob } from '../jobs/run-job';
import { api, clientCommand, idempotencyKey } from './client-command';
import { names, once, repeated, time } from './options';

interface AcrossOptions extends JobOptions {
  allWorkspaces?: boolean;
}

type Only = NonNullable<Schemas['ReplayInput']['only']>;

/** A command that takes a selection of events. */
function selectingCommand(parent: Command, usage: string, description: string): Command {
  return clientCommand(parent, usage, description)
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', once(time))
    .option('--until <time>', 'likewise', once(time))
    .option('--event-types <names>', 'names or patterns, separated by commas', names)
    .option('--event-id <id>', 'may be repeated', repeated)
    .option('--event-ids-from <file>', 'one id a line; - reads standard input', repeated)
    .option('--reference <reference>', 'with this reference', once())
    .option('--recipient <user>', 'that list this user', once())
    .option('--producer-key <id>', 'published with the key of this id', once())
    .option('--dry-run', 'only count, and show a sample')
    .addOption(idempotencyKey());
}

/** It asks before it starts a job, and then follows it. */
function jobCommand(parent: Command, usage: string, description: string): Command {
  return selectingCommand(parent, usage, description)
    .option('--yes', 'do not ask first')
    .option('--no-wait', 'print the job, and do not wait for its end');
}

function acrossCommand(parent: Command, verb: string, description: string): Command {
  return jobCommand(parent, `${verb} [workspaces...]`, description)
    .option('--source <name>', 'read from this source; for the operator', once())
    .option('--all-workspaces', 'in every workspace');
}

/** Undefined for all. */
function workspacesOf(
  named: string[],
  { allWorkspaces = false }: AcrossOptions,
): string[] | undefined {
  if (named.length > 0 !== allWorkspaces) return allWorkspaces ? undefined : named;
  throw new Failure('Name the workspaces, or else give --all-workspaces');
}

const OPERATOR_ROUTES = {
  erasure: 'POST /v1/erasures',
  withdrawal: 'POST /v1/withdrawals',
  recovery: 'POST /v1/recoveries',
} as const;

const across = (
  kind: keyof typeof OPERATOR_ROUTES,
  workspaces: string[] | undefined,
): JobOrder => ({
  kind,
  workspace: null,
  send: (selection, conditions) =>
    api().send(OPERATOR_ROUTES[kind], { body: { ...selection, workspaces } }, conditions),
});

const ENDPOINT_ROUTES = {
  recovery: 'POST /v1/workspaces/{ws}/endpoints/{id}/recover',
  replay: 'POST /v1/workspaces/{ws}/endpoints/{id}/replays',
  retry_waiting: 'POST /v1/workspaces/{ws}/endpoints/{id}/retry-waiting',
} as const;

const atEndpoint = (
  kind: keyof typeof ENDPOINT_ROUTES,
  path: { ws: string; id: string },
  fields: { only?: Only } = {},
): JobOrder => ({
  kind,
  workspace: path.ws,
  send: (selection, conditions) =>
    api().send(ENDPOINT_ROUTES[kind], { path, body: { ...selection, ...fields } }, conditions),
});

/** One workspace's own route, where it will do, since its admins may call that too. */
function erasure(named: string[], options: AcrossOptions): JobOrder {
  const workspaces = workspacesOf(named, options);
  const [ws, ...others] = named;
  if (ws === undefined || others.length > 0 || options.source !== undefined) {
    return across('erasure', workspaces);
  }
  return {
    kind: 'erasure',
    workspace: ws,
    send: (body, conditions) =>
      api().send('POST /v1/workspaces/{ws}/erasures', { path: { ws }, body }, conditions),
  };
}

function recovery(named: string[], options: AcrossOptions & { endpoint?: string }): JobOrder {
  const workspaces = workspacesOf(named, options);
  if (options.endpoint === undefined) return across('recovery', workspaces);
  const [ws, ...others] = named;
  if (ws === undefined || others.length > 0) throw new Failure('--endpoint needs one workspace');
  return atEndpoint('recovery', { ws, id: options.endpoint });
}

export function addIncidentCommands(program: Command): void {
  acrossCommand(program, 'withdraw', 'take wrong events back, so that they are never sent').action(
    (named: string[], options: AcrossOptions) =>
      runJob(api(), across('withdrawal', workspacesOf(named, options)), options),
  );

  jobCommand(program, 'replay <workspace> <endpoint>', 'route stored events afresh to an endpoint')
    .addOption(
      new Option('--only <which>', 'by default missing: those it has not had').choices([
        'missing',
        'all',
      ]),
    )
    .action((ws: string, id: string, options: JobOptions & { only?: Only }) =>
      runJob(api(), atEndpoint('replay', { ws, id }, { only: options.only }), options),
    );

  acrossCommand(
    program,
    'recover',
    'send again what never got through, to every endpoint that is on',
  )
    .addOption(new Option('--endpoint <id>', 'only to this one').conflicts('source'))
    .action((named: string[], options: AcrossOptions) =>
      runJob(api(), recovery(named, options), options),
    );

  acrossCommand(program, 'erase', "remove events' content for good").action(
    (named: string[], options: AcrossOptions) => runJob(api(), erasure(named, options), options),
  );
}

export function addEndpointJobCommands(endpoints: Command): void {
  selectingCommand(
    endpoints,
    'recover <workspace> <endpoint>',
    'send again what never got through, without asking or waiting',
  ).action((ws: string, id: string, options: JobOptions) =>
    runJob(api(), atEndpoint('recovery', { ws, id }), { ...options, yes: true, wait: false }),
  );

  jobCommand(
    endpoints,
    'retry-waiting <workspace> <endpoint>',
    'make its waiting retries due now',
  ).action((ws: string, id: string, options: JobOptions) =>
    runJob(api(), atEndpoint('retry_waiting', { ws, id }), options),
  );
}
