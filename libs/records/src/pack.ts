import type { PendingDelivery, Progress } from './delivery';
import type { Decision } from './event';
import {
  blobAt,
  decodeFrame,
  encodeFrame,
  encodeFrameBefore,
  type Frame,
  isListOf,
  requireShape,
  UnreadableRecord,
} from './frame';
import { timeOf } from './ids';
import {
  decisionOf,
  type DecisionTuple,
  deliveryOf,
  type DeliveryTuple,
  tupleOfDecision,
  tupleOfDelivery,
} from './tuples';

/** The same bytes go to DISPATCH as work and to FACTS as history. QUEUE holds packs of one delivery. */
export interface Pack {
  readonly kind: 'pack';
  /** The revision of the profiles that it was made under. */
  readonly sharedRevision: number;
  readonly decisions: readonly Decision[];
  readonly deliveries: readonly PendingDelivery[];
}

/** Whether any of its deliveries is to be sent. A pack with none goes to FACTS alone. */
export const hasWork = (pack: Pack): boolean =>
  pack.deliveries.some((pending) => !pending.cancelled);

type Uncommon = Pick<PendingDelivery, 'progress' | 'cancelled' | 'manual' | 'traceparent'>;

/** `body` is an index among the frame's blobs. A plain first attempt has no `rest`. */
type PendingTuple = [delivery: DeliveryTuple, revision: number, body: number, rest?: Uncommon];

/** Format 1 keeps the deliveries under the name `jobs`. */
export type StoredPack = Omit<Pack, 'decisions' | 'deliveries'> & {
  decisions: DecisionTuple[];
  jobs: PendingTuple[];
};

function isFirst(
  { attempt, step, runStartedAt, dueAt, lastFailedAt }: Progress,
  createdAt: number,
): boolean {
  return (
    attempt === 1 &&
    step === 0 &&
    runStartedAt === createdAt &&
    (dueAt ?? lastFailedAt) === undefined
  );
}

function tupleOfPending(pending: PendingDelivery, body: number): PendingTuple {
  const { delivery, revision, progress, cancelled, manual, traceparent } = pending;
  const tuple = tupleOfDelivery(delivery);
  return !cancelled && !manual && !traceparent && isFirst(progress, timeOf(delivery.stamp))
    ? [tuple, revision, body]
    : [tuple, revision, body, { progress, cancelled, manual, traceparent }];
}

function pendingOf(
  [tuple, revision, body, rest]: PendingTuple,
  blobs: readonly Buffer[],
): PendingDelivery {
  const delivery = deliveryOf(tuple);
  const progress = rest?.progress ?? { attempt: 1, runStartedAt: timeOf(delivery.stamp), step: 0 };
  requireShape(Number.isInteger(progress.attempt), 'attempt number');
  return {
    delivery,
    progress,
    revision,
    body: blobAt(blobs, body),
    cancelled: rest?.cancelled,
    manual: rest?.manual,
    traceparent: rest?.traceparent,
  };
}

/** Deliveries that share a `body` buffer store it once. */
export function encodePack({ kind, sharedRevision, decisions, deliveries }: Pack): Buffer {
  const indexes = new Map<Buffer, number>();
  const tuples = deliveries.map((pending) => {
    let body = indexes.get(pending.body);
    if (body === undefined) indexes.set(pending.body, (body = indexes.size));
    return tupleOfPending(pending, body);
  });
  const head: StoredPack = {
    kind,
    sharedRevision,
    decisions: decisions.map(tupleOfDecision),
    jobs: tuples,
  };
  return encodeFrame(head, [...indexes.keys()]);
}

/** A pack of one delivery, as the two parts of its frame, so that the body need not be copied yet. */
export function encodeQueued(pending: PendingDelivery): [head: Buffer, body: Buffer] {
  const jobs = [tupleOfPending(pending, 0)];
  const head: StoredPack = { kind: 'pack', sharedRevision: 0, decisions: [], jobs };
  return [encodeFrameBefore(head, pending.body), pending.body];
}

export function packOf({ head, blobs }: Frame<StoredPack>): Pack {
  if (head.kind !== 'pack') throw new UnreadableRecord('the record is not a pack');
  requireShape(isListOf(head.decisions, Array.isArray), 'list of decisions');
  requireShape(isListOf(head.jobs, Array.isArray), 'list of deliveries');
  return {
    kind: head.kind,
    sharedRevision: head.sharedRevision,
    decisions: head.decisions.map(decisionOf),
    deliveries: head.jobs.map((tuple) => pendingOf(tuple, blobs)),
  };
}

/** Bodies are copied out, so that one slow attempt does not keep the whole frame in memory. */
export function decodePack(frame: Buffer): Pack {
  const { head, blobs } = decodeFrame<StoredPack>(frame);
  return packOf({ head, blobs: blobs.map((blob) => Buffer.from(blob)) });
}
