import type {
  DeadReason,
  Delivery,
  DeliveryState,
  DeliveryUpdate,
  KeptBody,
  PendingDelivery,
  Wrapping,
} from '@hookjet/records';
import { attemptStarts, lineOf } from './attempt-lines';
import { FINISHED_STATES, sqlList, UNFINISHED_STATES } from './columns';
import { UnfitValue, validTime } from './binary-values';
import { BulkTable } from './bulk-table';

/** All that some facts say about one delivery. */
export interface DeliveryRow {
  readonly delivery: Delivery;
  /** It began with the pack that creates the delivery, so only a repeat can already be stored. */
  readonly created: boolean;
  state: DeliveryState;
  /** Orders what is said, since facts repeat and overtake each other. A new, pending one's is 0. */
  rank: number;
  attemptCount: number;
  nextAttemptAt: number | undefined;
  deadReason: DeadReason | undefined;
  /** When the fact that finished it was stored, which is the same in every replay. */
  endedAt: number | undefined;
  /** A line for each record of an attempt. */
  attempts: string;
  wrapping: Wrapping | undefined;
  /** Its first fact had been in the log before. */
  replayed?: true;
}

/** An attempt is open, then over; only after that is its delivery given up or opened again. */
const PHASES = new Map<DeliveryState, number>([
  ['delivering', 1],
  ['failed', 2],
  ['succeeded', 2],
  ['dead', 3],
  ['cancelled', 3],
  ['pending', 3],
]);

function rankOf(state: DeliveryState, attemptCount: number): number {
  const phase = PHASES.get(state);
  if (phase === undefined) throw new UnfitValue(`${JSON.stringify(state)} is not a state`);
  return attemptCount * 4 + phase;
}

export function rowOfPending(
  { delivery, progress, cancelled, manual, body }: PendingDelivery<KeptBody>,
  time: number,
): DeliveryRow {
  const state = cancelled ? 'cancelled' : 'pending';
  return {
    delivery,
    created: !manual,
    state,
    rank: manual || cancelled ? rankOf(state, progress.attempt - 1) : 0,
    attemptCount: 0,
    nextAttemptAt: undefined,
    deadReason: undefined,
    endedAt: cancelled ? time : undefined,
    attempts: '',
    wrapping: typeof body === 'string' ? body : undefined,
  };
}

export function rowOfUpdate(update: DeliveryUpdate, time: number): DeliveryRow {
  const { delivery, state, attempt, nextAttemptAt } = update;
  if (attempt) validTime(attempt.startedAt);
  const attemptCount = Math.max(update.attemptCount, attempt?.number ?? 0);
  return {
    delivery,
    created: false,
    state,
    rank: rankOf(state, attemptCount),
    attemptCount,
    nextAttemptAt: nextAttemptAt === undefined ? undefined : validTime(nextAttemptAt),
    deadReason: update.deadReason,
    endedAt: FINISHED_STATES.includes(state) ? time : undefined,
    attempts: attempt ? lineOf(attempt, delivery.eventId) : '',
    wrapping: undefined,
  };
}

/**
 * The same rule as `NEWS_WINS`, for facts that meet before either is stored. An end beats an
 * unfinished state of any rank: after a crash, the next owner may not know of the latest attempt.
 */
export function absorb(old: DeliveryRow, news: DeliveryRow): void {
  const ends = FINISHED_STATES.includes(news.state) && UNFINISHED_STATES.includes(old.state);
  const wins = news.state === 'succeeded' || (news.rank > 0 && (news.rank >= old.rank || ends));
  if (wins && old.state !== 'succeeded') {
    old.state = news.state;
    old.nextAttemptAt = news.nextAttemptAt;
    old.deadReason = news.deadReason;
    old.endedAt = news.endedAt;
  }
  old.rank = Math.max(old.rank, news.rank);
  old.attemptCount = Math.max(old.attemptCount, news.attemptCount);
  if (!old.attempts.includes(news.attempts)) old.attempts += news.attempts;
  old.wrapping ??= news.wrapping;
}

const NEWS_WINS = `old.state <> 'succeeded'
  and (excluded.state = 'succeeded' or (excluded.rank > 0 and (excluded.rank >= old.rank
    or (excluded.state in ${sqlList(FINISHED_STATES)} and old.state in ${sqlList(UNFINISHED_STATES)}))))`;

/** A repeat leaves the row alone. */
const SAYS_MORE = `old.wrapping is null and excluded.wrapping is not null
  or excluded.rank > old.rank or strpos(old.attempts, excluded.attempts) = 0
  or ${NEWS_WINS} and (old.state, old.next_attempt_at)
    is distinct from (excluded.state, excluded.next_attempt_at)`;

/**
 * Whether the facts know all that the row does. It goes row by row, since no period would do: streams
 * that were lost, trimmed or restored from a copy can lack any part of a row's history.
 */
export const IS_COVERED = `old.erased is null and old.rank <= excluded.rank
  and ${attemptStarts('old.attempts')} <@ ${attemptStarts('excluded.attempts')}`;

const winning = (column: string): string =>
  `${column} = case when ${NEWS_WINS} then excluded.${column} else old.${column} end`;

export const deliveriesTable = new BulkTable<DeliveryRow>(
  'log_deliveries',
  {
    workspace_uid: ['int8', (row) => row.delivery.workspace],
    endpoint_uid: ['int8', (row) => row.delivery.endpoint],
    stamp: ['uuid', (row) => row.delivery.stamp],
    rank: ['int4', (row) => row.rank],
    attempt_count: ['int4', (row) => row.attemptCount],
    alias: ['int8', (row) => row.delivery.alias],
    next_attempt_at: ['int8', (row) => row.nextAttemptAt],
    ended_at: ['int8', (row) => row.endedAt],
    redelivery_of: [
      'uuid',
      ({ delivery }) => (delivery.stamp === delivery.acceptance ? undefined : delivery.acceptance),
    ],
    state: ['text', (row) => row.state],
    event_id: ['text', (row) => row.delivery.eventId],
    event_type: ['text', (row) => row.delivery.eventType],
    body_key: ['text', (row) => row.delivery.bodyKey],
    message_id: ['text', (row) => row.delivery.messageId],
    dead_reason: ['text', (row) => row.deadReason],
    attempts: ['text', (row) => row.attempts],
    wrapping: ['text', (row) => row.wrapping],
  },
  {
    key: ['endpoint_uid', 'stamp'],
    merge: `${['state', 'next_attempt_at', 'dead_reason', 'ended_at'].map(winning).join(', ')},
    wrapping = coalesce(old.wrapping, excluded.wrapping),
    rank = greatest(old.rank, excluded.rank),
    attempt_count = greatest(old.attempt_count, excluded.attempt_count),
    attempts = case when strpos(old.attempts, excluded.attempts) > 0 then old.attempts
      else old.attempts || excluded.attempts end
  where ${SAYS_MORE}`,
  },
);
