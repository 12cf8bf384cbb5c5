import { createInterface } from 'node:readline';
import { type ApiClient, type Conditions, Unanswered } from '../client/api-client';
import { Failure } from '../failure';
import { note, printFields, printJson, say } from '../terminal/output';
import { countAll, countedAmount, type DryRun, printDryRun } from './dry-run';
import { Follower } from './follower';
import { amount, type Job, requireCompleted } from './job';
import { printReceipts, sayCounts } from './outcome';
import { sumOf } from './progress';
import { isEmpty, type Selection, type SelectionOptions, selectionsOf } from './selection';

export interface JobOptions extends SelectionOptions, Pick<Conditions, 'idempotencyKey'> {
  json?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  wait?: boolean;
}

/** What one command does with a selection. */
export interface JobOrder {
  readonly kind: Job['kind'];
  /** Where the job can be read, or null for the operator's routes. */
  readonly workspace: string | null;
  /** Posts to its route. */
  send(body: Selection & { dry_run?: boolean }, conditions: Conditions): Promise<object>;
}

interface Wording {
  readonly question: (amount: string) => string;
  readonly outcome: (amount: string) => string;
}

const WORDING: Record<Job['kind'], Wording> = {
  erasure: {
    question: (events) => `Erase the content of ${events} for good?`,
    outcome: (events) => `Erased ${events}`,
  },
  withdrawal: {
    question: (events) => `Withdraw ${events} for good?`,
    outcome: (events) => `Withdrew ${events}`,
  },
  replay: {
    question: (events) => `Replay ${events}?`,
    outcome: (events) => `Replayed ${events}`,
  },
  recovery: {
    question: (deliveries) => `Send ${deliveries} again?`,
    outcome: (deliveries) => `Queued ${deliveries} again`,
  },
  retry_waiting: {
    question: (retries) => `Make ${retries} due now?`,
    outcome: (retries) => `Made ${retries} due`,
  },
};

/** Of one command's jobs. It leaves others some of the 50 that the API allows. */
const MOST_RUNNING = 40;

/** Only a person can say yes: what a script pipes in is no answer. */
async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new Failure('Nothing was done, since there is no terminal to ask at. Add --yes to go on');
  }
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const answer: IteratorResult<string, unknown> = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (answer.done) note('');
  else if (/^y(es)?$/i.test(answer.value.trim())) return;
  throw new Failure('Nothing was done');
}

/** Starts a job for each selection. Resolves to the API's answers. */
async function startAll(
  order: JobOrder,
  selections: readonly Selection[],
  { idempotencyKey, wait }: JobOptions,
  follower: Follower,
): Promise<object[]> {
  const answers: object[] = [];
  const idCount = selections.flatMap(({ event_ids = [] }) => event_ids).length;
  let idsStarted = 0;
  for (const [part, selection] of selections.entries()) {
    const unstarted = `Only the first ${idsStarted} of the ${idCount} event ids have a job.`;
    const remarks = part > 0 ? [unstarted] : [];
    follower.remark = remarks[0];
    await follower.waitUntilRunning(MOST_RUNNING - 1);
    follower.remark = [...remarks, 'A job may have started: see hookjet jobs list'].join(' ');
    const key = idempotencyKey && (part === 0 ? idempotencyKey : `${idempotencyKey}.${part}`);
    const answer = await order.send(selection, { idempotencyKey: key }).catch((error: unknown) => {
      if (!(error instanceof Unanswered && error.connected)) follower.remark = remarks[0];
      throw error;
    });
    answers.push(answer);
    // Whatever the answer says, it is read at least once more, as a job.
    const job: Job = { ...(answer as Job), workspace: order.workspace, state: 'running' };
    follower.jobs.push(job);
    idsStarted += selection.event_ids?.length ?? 0;
    if (wait) follower.note(`Started ${job.id}, which goes on if you stop waiting`);
  }
  follower.remark = undefined;
  return answers;
}

/** Counts, asks, starts the job and follows it, as far as the options want each. */
export async function runJob(api: ApiClient, order: JobOrder, options: JobOptions): Promise<void> {
  const { kind } = order;
  let selections = await selectionsOf(options);
  // Workspaces alone are a selection to the API, and a slip must not take all of their events.
  if (kind !== 'retry_waiting' && selections.some(isEmpty)) {
    throw new Failure(
      "Say which events, as with --since 2h. For all of them, give --event-types '*'",
    );
  }

  if (options.dryRun || !options.yes) {
    const count = async (selection: Selection): Promise<DryRun> =>
      (await order.send({ ...selection, dry_run: true }, {})) as DryRun;
    const found = await countAll(selections, count);
    if (!options.json) printDryRun(found, kind);
    if (options.dryRun) return options.json ? printJson(found) : undefined;
    await confirm(WORDING[kind].question(countedAmount(found, kind)));
    // Events that came while the question stood were not agreed to.
    selections = selections.map((selection) => ({ ...selection, until: found.until }));
  }

  let answers: object[] = [];
  const jobs = await Follower.during(api, async (follower) => {
    answers = await startAll(order, selections, options, follower);
    if (options.wait) await follower.waitUntilRunning(0);
  });
  if (!options.wait)
    return answers.forEach((each) => (options.json ? printJson : printFields)(each));
  if (options.json) jobs.forEach((job) => printJson(job));
  else {
    say(
      WORDING[kind].outcome(
        amount(
          sumOf(jobs, ({ done }) => done),
          kind,
        ),
      ),
    );
    sayCounts(jobs);
    printReceipts(jobs);
  }
  requireCompleted(jobs);
}
