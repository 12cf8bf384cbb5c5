import { type Command, Option } from 'commander';
import { Follower } from '../jobs/follower';
import { amount, type Job, readJob, requireCompleted, UNITS } from '../jobs/job';
import { printReceipts, RECEIPT_COLUMNS } from '../jobs/outcome';
import { printFields } from '../terminal/output';
import {
  api,
  clientCommand,
  listCommand,
  type ListOptions,
  type Output,
  print,
  printList,
  report,
} from './client-command';

interface Scope {
  workspace?: string;
}

type Filters = Partial<Pick<Job, 'state' | 'kind'>>;

const STATES: Job['state'][] = ['running', 'completed', 'failed', 'cancelled'];

function printJob(job: Job): void {
  printFields(Object.fromEntries(Object.entries(job).filter(([name]) => name !== 'received')));
  printReceipts([job]);
}

async function show(id: string, options: Output & Scope & { wait?: boolean }): Promise<void> {
  const first = await readJob(api(), { id, workspace: options.workspace ?? null });
  if (!options.wait) return print(first, options, printJob);
  const jobs = await Follower.during(api(), (follower) => {
    follower.jobs.push(first);
    return follower.waitUntilRunning(0);
  });
  for (const job of jobs) print(job, options, printJob);
  requireCompleted(jobs);
}

export function addJobCommands(program: Command): void {
  const jobs = program
    .command('jobs')
    .description('withdrawals, replays, recoveries and erasures, and how far they have come');
  const scope = (): Option =>
    new Option('--workspace <id>', "only this workspace's own; needed with its key");

  listCommand(jobs, 'list', 'list jobs, newest first')
    .addOption(scope())
    .addOption(new Option('--state <state>').choices(STATES))
    .addOption(new Option('--kind <kind>').choices(Object.keys(UNITS)))
    .action(({ workspace: ws, state, kind, ...options }: ListOptions & Scope & Filters) => {
      const columns = {
        ID: 'id',
        CREATED: 'created_at',
        KIND: 'kind',
        WORKSPACE: 'workspace',
        ENDPOINT: 'endpoint_id',
        STATE: 'state',
        DONE: 'done',
        TOTAL: 'total',
      } as const;
      const query = { state, kind };
      return ws === undefined
        ? printList('GET /v1/jobs', { query }, options, columns)
        : printList('GET /v1/workspaces/{ws}/jobs', { path: { ws }, query }, options, columns);
    });

  clientCommand(jobs, 'show <job>', 'show its progress')
    .addOption(scope())
    .option('--wait', 'wait for its end, and fail unless it completes')
    .action(show);

  listCommand(jobs, 'received <job>', "list who had already got a withdrawal's events")
    .option('--failed', 'list instead the deliveries that were only attempted')
    .action((id: string, options: ListOptions & { failed?: boolean }) => {
      const query = { failed: options.failed ? ('true' as const) : undefined };
      return printList(
        'GET /v1/jobs/{id}/received',
        { path: { id }, query },
        options,
        RECEIPT_COLUMNS,
      );
    });

  clientCommand(jobs, 'cancel <job>', 'stop it; what it has done stays done')
    .addOption(scope())
    .action(async (id: string, { workspace: ws, ...options }: Output & Scope) => {
      const job = await (ws === undefined
        ? api().send('POST /v1/jobs/{id}/cancel', { path: { id } })
        : api().send('POST /v1/workspaces/{ws}/jobs/{id}/cancel', { path: { ws, id } }));
      report(job, options, `Cancelled ${id}, after ${amount(job.done, job.kind)}`);
    });
}
