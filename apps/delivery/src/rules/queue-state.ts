import type { WorkReader } from '@hookjet/broker';

/** A consumer stays open for retries due within this time; a later one is not worth its cost. */
const NEAR_MS = 2 * 60_000;
const REOPEN_AHEAD_MS = 20_000;
const QUIET_MS = 4000;

/** What the partition's owner knows of one endpoint's queue. */
export interface QueueState {
  readonly messages: number;
  /** When it must next be read, while it has no consumer. Infinite if it is empty. */
  readonly dueAt: number;
  /** When it was last written, read or acked. */
  readonly activeAt: number;
  /** Writes that are not confirmed yet, and how many of them are first attempts. */
  readonly writing: number;
  readonly writingFirst: number;
  /** First attempts wait in memory for others to share their message. */
  readonly isGathering: boolean;
  /** The sequences of the last message written, the last first attempt written, and the last read. */
  readonly lastWritten: number;
  readonly lastFirst: number;
  readonly lastRead: number;
  /** It has unread messages of which nothing is known, so any of them may be a first attempt. */
  readonly hasUnknown: boolean;
  /** The first message that only another release can read. An ordered endpoint stops there. */
  readonly firstUnreadable: number;
}

export const EMPTY_QUEUE: QueueState = {
  messages: 0,
  dueAt: Infinity,
  activeAt: 0,
  writing: 0,
  writingFirst: 0,
  isGathering: false,
  lastWritten: 0,
  lastFirst: 0,
  lastRead: 0,
  hasUnknown: false,
  firstUnreadable: Infinity,
};

type ConsumerState = Pick<
  WorkReader,
  'isOpen' | 'isHeldBack' | 'hasUnread' | 'unackedCount' | 'deferredCount' | 'earliestDeferred'
>;

/** Whether a first attempt is queued and unread, which a new delivery must not overtake. */
export function hasUnreadFirstAttempt(queue: QueueState): boolean {
  return queue.isGathering || queue.writingFirst > 0 || hasStoredFirstAttempt(queue);
}

/** Likewise, of those whose writes are confirmed. */
export function hasStoredFirstAttempt(queue: QueueState): boolean {
  return queue.hasUnknown || queue.lastRead < queue.lastFirst;
}

/** `backOffUntil` is when the endpoint will next want anything from its queue. */
export function needsConsumer(queue: QueueState, backOffUntil: number, now: number): boolean {
  return Math.max(queue.dueAt, backOffUntil) <= now + REOPEN_AHEAD_MS;
}

export function outlastsConsumer(backOffUntil: number, now: number): boolean {
  return backOffUntil > now + NEAR_MS;
}

/** After a quiet spell: a consumer that owes us messages is replaced, and one with no use closed. */
export function reviewConsumer(
  queue: QueueState,
  consumer: ConsumerState,
  now: number,
): 'busy' | 'replace' | 'close' | 'keep' {
  if (!consumer.isOpen || queue.writing > 0 || consumer.unackedCount > 0) return 'busy';
  if (queue.isGathering || consumer.isHeldBack || now - queue.activeAt < QUIET_MS) return 'busy';
  const { earliestDeferred } = consumer;
  const owesUnread = consumer.hasUnread || queue.lastRead < queue.lastWritten;
  if (owesUnread || earliestDeferred < now - QUIET_MS) return 'replace';
  return earliestDeferred > now + NEAR_MS ? 'close' : 'keep';
}

export function beforeWrite(queue: QueueState, isFirst: boolean): QueueState {
  return {
    ...queue,
    messages: queue.messages + 1,
    writing: queue.writing + 1,
    writingFirst: queue.writingFirst + Number(isFirst),
  };
}

export function afterWrite(
  queue: QueueState,
  isFirst: boolean,
  sequence: number,
  now: number,
): QueueState {
  return {
    ...queue,
    activeAt: now,
    writing: queue.writing - 1,
    writingFirst: queue.writingFirst - Number(isFirst),
    lastWritten: Math.max(queue.lastWritten, sequence),
    lastFirst: isFirst ? Math.max(queue.lastFirst, sequence) : queue.lastFirst,
  };
}

/** For a queue whose next consumer begins again from the first message. */
export function beforeRereading(queue: QueueState, hasUnknown: boolean): QueueState {
  return { ...queue, hasUnknown, lastWritten: 0, lastFirst: 0 };
}

/** All that is left in it are the retries that its consumer had deferred. */
export function afterClosing(queue: QueueState, consumer: ConsumerState): QueueState {
  return {
    ...queue,
    messages: consumer.deferredCount,
    dueAt: consumer.earliestDeferred,
    hasUnknown: false,
    firstUnreadable: Infinity,
  };
}
