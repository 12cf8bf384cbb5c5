import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Schemas } from '@hookjet/client';
import { Presets, SingleBar } from 'cli-progress';
import { type Command, Option } from 'commander';
import { Failure } from '../failure';
import { note, printTable, say } from '../terminal/output';
import {
  api,
  clientCommand,
  idempotencyKey,
  listCommand,
  type ListOptions,
  type Output,
  print,
  printList,
  report,
} from './client-command';
import { names, repeated, time } from './options';

type Job = Schemas['JobView'];
type DryRun = Schemas['DryRunView'];

interface Scope {
  workspace?: string;
}

interface EraseOptions extends Output {
  allWorkspaces?: boolean;
  eventTypes?: string[];
  eventId?: string[];
  since?: string;
  until?: string;
  reference?: string;
  recipient?: string;
  producerKey?: string;
  dryRun?: boolean;
  yes?: boolean;
  wait: boolean;
}

const POLL_MS = 250;
const STATES: Job['state'][] = ['running', 'completed', 'failed', 'cancelled'];

const events = (count: number): string => `${count} event${count === 1 ? '' : 's'}`;

const readJob = (id: string, ws: string | undefined): Promise<Job> =>
  ws === undefined
    ? api().send('GET /v1/jobs/{id}', { path: { id } })
    : api().send('GET /v1/workspaces/{ws}/jobs/{id}', { path: { ws, id } });

/** Resolves once the job has ended. At a terminal it shows a bar meanwhile. */
async function follow(started: Job): Promise<Job> {
  const format = '{bar} {value} of {total} events';
  const bar = new SingleBar(
    { format, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  let job = started;
  bar.start(job.total, job.done);
  try {
    while (job.state === 'running') {
      await sleep(POLL_MS);
      job = await readJob(job.id, job.workspace ?? undefined);
      bar.setTotal(job.total);
      bar.update(job.done);
    }
    return job;
  } finally {
    bar.stop();
  }
}

const selected = ({ total, may_find_more }: DryRun): string =>
  `${events(total)}${may_find_more ? ' in the log, and any that have left it' : ''}`;

function printDryRun(found: DryRun): void {
  const { total, sample } = found;
  say(`This selects ${selected(found)}${total > sample.length ? '. The newest:' : ''}`);
  if (total === 0) return;
  printTable(sample, { WORKSPACE: 'workspace', ID: 'id', TYPE: 'type', ACCEPTED: 'accepted_at' });
}

/** An input that ends without an answer, as a script's does, says no. */
async function confirm(question: string): Promise<void> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const answer: IteratorResult<string, unknown> = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) note('');
  if (!answer.done && /^y(es)?$/i.test(answer.value.trim())) return;
  throw new Failure('Nothing was erased. Answer y, or add --yes');
}

async function erase(workspaces: string[], options: EraseOptions): Promise<void> {
  if (workspaces.length > 0 === Boolean(options.allWorkspaces)) {
    throw new Failure('Name the workspaces, or else give --all-workspaces');
  }
  const { since, until, reference, recipient } = options;
  const selection = {
    ...{ since, until, reference, recipient, producer_key_id: options.producerKey },
    ...{ event_types: options.eventTypes, event_ids: options.eventId },
  };
  // Several workspaces are a selection to the API, but one is not, and a slip must not erase them all.
  if (Object.values(selection).every((value) => value === undefined)) {
    throw new Failure("Say which events to erase. For all of them, give --event-types '*'");
  }
  const [ws, ...others] = workspaces;
  const send = (dry_run: boolean): Promise<Job | DryRun> => {
    const body = { ...selection, dry_run };
    const conditions = dry_run ? {} : options;
    return ws !== undefined && others.length === 0
      ? api().send('POST /v1/workspaces/{ws}/erasures', { path: { ws }, body }, conditions)
      : api().send(
          'POST /v1/erasures',
          { body: { ...body, workspaces: ws === undefined ? ws : workspaces } },
          conditions,
        );
  };

  if (options.dryRun || !options.yes) {
    const found = (await send(true)) as DryRun;
    if (options.dryRun) return print(found, options, printDryRun);
    if (!options.json) printDryRun(found);
    await confirm(`Erase the content of ${selected(found)} for good?`);
  }
  const started = (await send(false)) as Job;
  if (!options.wait) return print(started, options);
  note(`Started ${started.id}, which goes on if you stop waiting`);
  const job = await follow(started);
  report(job, options, `Erased ${events(job.done)}`);
  if (job.state !== 'completed') throw new Failure(`The job is ${job.state}`);
}

export function addJobCommands(program: Command): void {
  clientCommand(program, 'erase [workspaces...]', "remove events' content for good")
    .option('--all-workspaces', 'in every workspace')
    .option('--recipient <user>')
    .option('--reference <reference>')
    .option('--event-id <id>', 'may be repeated', repeated)
    .option('--event-types <names>', 'names or patterns, separated by commas', names)
    .option('--producer-key <id>', 'published with this key')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time)
    .option('--dry-run', 'only count the events')
    .option('--yes', 'do not ask first')
    .option('--no-wait', 'print the job, and do not wait for its end')
    .addOption(idempotencyKey())
    .action(erase);

  const jobs = program.command('jobs').description('erasures, and how far they have come');
  const scope = (): Option =>
    new Option('--workspace <id>', "only this workspace's own; needed with its key");

  listCommand(jobs, 'list', 'list jobs, newest first')
    .addOption(scope())
    .addOption(new Option('--state <state>').choices(STATES))
    .action(
      ({ workspace: ws, state, ...options }: ListOptions & Scope & Partial<Pick<Job, 'state'>>) => {
        const columns = {
          ID: 'id',
          CREATED: 'created_at',
          KIND: 'kind',
          WORKSPACE: 'workspace',
          STATE: 'state',
          DONE: 'done',
          TOTAL: 'total',
        } as const;
        const query = { state };
        return ws === undefined
          ? printList('GET /v1/jobs', { query }, options, columns)
          : printList('GET /v1/workspaces/{ws}/jobs', { path: { ws }, query }, options, columns);
      },
    );

  clientCommand(jobs, 'show <job>', 'show its progress')
    .addOption(scope())
    .option('--wait', 'wait for its end')
    .action(async (id: string, options: Output & Scope & { wait?: boolean }) => {
      const job = await readJob(id, options.workspace);
      print(options.wait ? await follow(job) : job, options);
    });

  clientCommand(jobs, 'cancel <job>', 'stop it; what it has done stays done')
    .addOption(scope())
    .action(async (id: string, { workspace: ws, ...options }: Output & Scope) => {
      const job = await (ws === undefined
        ? api().send('POST /v1/jobs/{id}/cancel', { path: { id } })
        : api().send('POST /v1/workspaces/{ws}/jobs/{id}/cancel', { path: { ws, id } }));
      report(job, options, `Cancelled ${id}, after ${events(job.done)}`);
    });
}
