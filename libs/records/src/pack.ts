import type { Decision } from './decision';
import type { Job, Progress } from './delivery';
import { blobAt, decodeFrame, encodeFrame, type Frame, UnreadableRecord } from './frame';
import { timeOf } from './ids';
import { isListOf, requireShape } from './shape';
import {
  decisionOf,
  type DecisionTuple,
  deliveryOf,
  type DeliveryTuple,
  tupleOfDecision,
  tupleOfDelivery,
} from './tuples';

/** The same bytes go to DISPATCH as work and to FACTS as history. QUEUE holds packs of one job. */
export interface Pack {
  readonly kind: 'pack';
  /** The revision of the profiles that it was made under. */
  readonly sharedRevision: number;
  readonly decisions: readonly Decision[];
  readonly jobs: readonly Job[];
}

type Uncommon = Pick<Job, 'progress' | 'cancelled' | 'manual' | 'traceparent'>;

/** `body` is an index among the frame's blobs. A plain first attempt has no `rest`. */
type JobTuple = [delivery: DeliveryTuple, revision: number, body: number, rest?: Uncommon];

export type StoredPack = Omit<Pack, 'decisions' | 'jobs'> & {
  decisions: DecisionTuple[];
  jobs: JobTuple[];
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

function tupleOfJob(job: Job, body: number): JobTuple {
  const { delivery, revision, progress, cancelled, manual, traceparent } = job;
  const tuple = tupleOfDelivery(delivery);
  return !cancelled && !manual && !traceparent && isFirst(progress, timeOf(delivery.stamp))
    ? [tuple, revision, body]
    : [tuple, revision, body, { progress, cancelled, manual, traceparent }];
}

function jobOf([tuple, revision, body, rest]: JobTuple, blobs: readonly Buffer[]): Job {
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

/** Jobs that share a `body` buffer store it once. */
export function encodePack({ kind, sharedRevision, decisions, jobs }: Pack): Buffer {
  const indexes = new Map<Buffer, number>();
  const tuples = jobs.map((job) => {
    let body = indexes.get(job.body);
    if (body === undefined) indexes.set(job.body, (body = indexes.size));
    return tupleOfJob(job, body);
  });
  const head: StoredPack = {
    kind,
    sharedRevision,
    decisions: decisions.map(tupleOfDecision),
    jobs: tuples,
  };
  return encodeFrame(head, [...indexes.keys()]);
}

export function packOf({ head, blobs }: Frame<StoredPack>): Pack {
  if (head.kind !== 'pack') throw new UnreadableRecord('the record is not a pack');
  requireShape(isListOf(head.decisions, Array.isArray), 'list of decisions');
  requireShape(isListOf(head.jobs, Array.isArray), 'list of jobs');
  return {
    kind: head.kind,
    sharedRevision: head.sharedRevision,
    decisions: head.decisions.map(decisionOf),
    jobs: head.jobs.map((tuple) => jobOf(tuple, blobs)),
  };
}

/** Bodies are copied out, so that one slow attempt does not keep the whole frame in memory. */
export function decodePack(frame: Buffer): Pack {
  const { head, blobs } = decodeFrame<StoredPack>(frame);
  return packOf({ head, blobs: blobs.map((blob) => Buffer.from(blob)) });
}
