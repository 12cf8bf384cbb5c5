import type { Route } from '@hookjet/api-types';
import type { Job } from '../../api/types';
import { leftOutIn, skippedWords } from '../../endpoints/jobs/job-wording';
import { count, figure } from '../../ui/wording';

interface Kind {
  readonly label: string;
  /** What it counts. */
  readonly unit: readonly [one: string, many: string];
  /** As in "12 events were erased". */
  readonly verb: string;
}

interface KindToStart extends Kind {
  readonly route: Route;
  readonly action: string;
  readonly text: string;
  /** Why it cannot be undone. */
  readonly warning?: string;
}

const EVENTS = ['event', 'events'] as const;

export const KINDS = {
  recovery: {
    label: 'Recovery',
    unit: ['delivery', 'deliveries'],
    verb: 'sent again',
    route: 'POST /v1/recoveries',
    action: 'Recover',
    text: 'Sends again the deliveries that were given up or cancelled, at every endpoint.',
  },
  replay: {
    label: 'Replay',
    unit: EVENTS,
    verb: 'sent',
    route: 'POST /v1/workspaces/{ws}/endpoints/{id}/replays',
    action: 'Replay',
    text: 'Gives one endpoint stored events, even those that it was never sent.',
  },
  withdrawal: {
    label: 'Withdrawal',
    unit: EVENTS,
    verb: 'withdrawn',
    route: 'POST /v1/withdrawals',
    action: 'Withdraw',
    text: 'Stops wrong events wherever they wait, and lists who had already got them.',
    warning: 'A withdrawn event can never be sent again.',
  },
  erasure: {
    label: 'Erasure',
    unit: EVENTS,
    verb: 'erased',
    route: 'POST /v1/erasures',
    action: 'Erase',
    text: 'Removes events’ data, their bodies and the replies to them for good.',
    warning: 'What is erased cannot be read or sent again.',
  },
} as const satisfies Record<string, KindToStart>;

export type StartableKind = keyof typeof KINDS;

export const ALL_KINDS: Readonly<Record<Job['kind'], Kind>> = {
  ...KINDS,
  retry_waiting: { label: 'Early retry', unit: ['retry', 'retries'], verb: 'brought forward' },
};

export const STATES = {
  running: 'Running',
  completed: 'Finished',
  cancelled: 'Stopped',
  failed: 'Failed',
};

export const amountOf = (kind: Job['kind'], amount: number): string =>
  count(amount, ...ALL_KINDS[kind].unit);

export const progressOf = ({ kind, done, total }: Job): string =>
  `${figure(done)} of ${amountOf(kind, total)}`;

const COUNTS: Readonly<Record<string, (amount: number) => string>> = {
  left_disabled: (amount) =>
    `${count(amount, 'delivery is', 'deliveries are')} left out, at endpoints that are off.`,
  left_blocked: (amount) =>
    `${count(amount, 'delivery is', 'deliveries are')} left out, at endpoints that are blocked.`,
  skipped: skippedWords,
  received: (amount) => `${count(amount, 'delivery', 'deliveries')} had already succeeded.`,
  attempted: (amount) =>
    `${count(amount, 'delivery', 'deliveries')} had only failed, though the receiver may have read the body.`,
};

/** From the `counts` of a job, or of its dry run. */
export const linesOf = (counts: Readonly<Record<string, unknown>> = {}): string[] => [
  ...Object.entries(COUNTS).flatMap(([name, words]) =>
    counts[name] ? words(Number(counts[name])) : [],
  ),
  ...leftOutIn(counts),
];
