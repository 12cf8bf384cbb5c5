import type { Delivery, PendingDelivery, Progress, Wrapping } from './delivery';
import type { Decision } from './event';
import {
  blobAt,
  decodeFrame,
  encodeDeflatedFrame,
  encodeFrame,
  encodeFrameParts,
  encodeToSend,
  type Frame,
  type FrameParts,
  isListOf,
  isText,
  requireShape,
  UnreadableRecord,
} from './frame';
import { timeOf } from './ids';
import { deliveryReader, deliveryWriter, type StoredDelivery } from './named-events';
import { decisionOf, type DecisionTuple, tupleOfDecision } from './tuples';

/** It goes to DISPATCH as work, and to FACTS as history. QUEUE holds packs for one endpoint. */
export interface Pack<Body = Buffer> {
  readonly kind: 'pack';
  /** The revision of the profiles that it was made under. */
  readonly sharedRevision: number;
  readonly decisions: readonly Decision[];
  readonly deliveries: readonly PendingDelivery<Body>[];
  /** No event that it has a decision or a wrapping for comes later than this in EVENTS. */
  readonly eventsThrough?: number;
}

/** A body is whole only where its event cannot be counted on: it may be gone sooner, or never stored. */
export type KeptBody = Buffer | Wrapping;

/** Whether any of its deliveries is to be sent. A pack with none goes to FACTS alone. */
export const hasWork = (pack: Pack<unknown>): boolean =>
  pack.deliveries.some((pending) => !pending.cancelled);

type Uncommon = Pick<PendingDelivery, 'progress' | 'cancelled' | 'manual' | 'once' | 'traceparent'>;

/** `body` is an index among the frame's blobs, or the complement of one among `wrappings`. A plain first attempt has no `rest`. */
type PendingTuple = [delivery: StoredDelivery, revision: number, body: number, rest?: Uncommon];

/** Format 1 keeps the deliveries under the name `jobs`. */
export type StoredPack = Omit<Pack, 'decisions' | 'deliveries'> & {
  decisions: DecisionTuple[];
  jobs: PendingTuple[];
  wrappings?: Wrapping[];
  rewrite?: number;
};

/** A message of QUEUE. */
export interface QueuedDeliveries {
  readonly deliveries: readonly [PendingDelivery, ...PendingDelivery[]];
  /** Names the rewrite of an ordered queue that made this copy. */
  readonly rewrite?: number;
}

/** Of a delivery's numbers, stamps and punctuation. */
const FIXED_BYTES = 144;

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

function tupleOfPending(
  pending: PendingDelivery<unknown>,
  tuple: StoredDelivery,
  body: number,
): PendingTuple {
  const { delivery, revision, progress, cancelled, manual, once, traceparent } = pending;
  const isPlain = !cancelled && !manual && !once && !traceparent;
  return isPlain && isFirst(progress, timeOf(delivery.stamp))
    ? [tuple, revision, body]
    : [tuple, revision, body, { progress, cancelled, manual, once, traceparent }];
}

function pendingOf<Body>(
  delivery: Delivery,
  [, revision, body, rest]: PendingTuple,
  bodyAt: (index: number) => Body,
): PendingDelivery<Body> {
  const progress = rest?.progress ?? { attempt: 1, runStartedAt: timeOf(delivery.stamp), step: 0 };
  requireShape(Number.isInteger(progress.attempt), 'attempt number');
  return {
    delivery,
    progress,
    revision,
    body: bodyAt(body),
    cancelled: rest?.cancelled,
    manual: rest?.manual,
    once: rest?.once,
    traceparent: rest?.traceparent,
  };
}

/** Deliveries that share a body store it once. */
function framed(pack: Pack<KeptBody>): [head: StoredPack, blobs: Buffer[]] {
  const { kind, sharedRevision, decisions, deliveries, eventsThrough } = pack;
  const indexes = new Map<KeptBody, number>();
  const blobs: Buffer[] = [];
  const wrappings: Wrapping[] = [];
  const write = deliveryWriter(decisions);
  const jobs = deliveries.map((pending) => {
    const { body } = pending;
    let index = indexes.get(body);
    if (index === undefined) {
      index = typeof body === 'string' ? ~(wrappings.push(body) - 1) : blobs.push(body) - 1;
      indexes.set(body, index);
    }
    return tupleOfPending(pending, write(pending.delivery), index);
  });
  const head = {
    kind,
    sharedRevision,
    decisions: decisions.map(tupleOfDecision),
    jobs,
    eventsThrough,
  };
  return [wrappings.length > 0 ? { ...head, wrappings } : head, blobs];
}

export const encodePack = (pack: Pack): Buffer => encodeFrame(...framed(pack));

export const encodePackToSend = (pack: Pack): FrameParts => encodeToSend(...framed(pack));

export const encodeKeptPack = (pack: Pack<KeptBody>): Buffer =>
  encodeDeflatedFrame(...framed(pack));

/** A pack for one endpoint, as the parts of its frame, so that no body need be copied yet. */
export function encodeQueued(deliveries: readonly PendingDelivery[], rewrite?: number): FrameParts {
  const [head, bodies] = framed({ kind: 'pack', sharedRevision: 0, decisions: [], deliveries });
  head.rewrite = rewrite;
  return encodeFrameParts(head, bodies);
}

/** About what it adds to a message of QUEUE. It is never less than a third of the truth. */
export function queuedBytesOf({ delivery, body, traceparent }: PendingDelivery): number {
  const { eventId, eventType, bodyKey, messageId = '' } = delivery;
  const text = eventId.length + eventType.length + bodyKey.length + messageId.length;
  return body.length + FIXED_BYTES + 2 * text + (traceparent?.length ?? 0);
}

function packOf<Body>(head: StoredPack, bodyAt: (index: number) => Body): Pack<Body> {
  if (head.kind !== 'pack') throw new UnreadableRecord('the record is not a pack');
  requireShape(isListOf(head.decisions, Array.isArray), 'list of decisions');
  requireShape(isListOf(head.jobs, Array.isArray), 'list of deliveries');
  const decisions = head.decisions.map(decisionOf);
  const read = deliveryReader(decisions);
  return {
    kind: head.kind,
    sharedRevision: head.sharedRevision,
    decisions,
    deliveries: head.jobs.map((tuple) => pendingOf(read(tuple[0]), tuple, bodyAt)),
    eventsThrough: head.eventsThrough,
  };
}

export function keptPackOf({ head, blobs }: Frame<StoredPack>): Pack<KeptBody> {
  return packOf(head, (index) => {
    if (!Number.isInteger(index) || index >= 0) return blobAt(blobs, index);
    const wrapping = head.wrappings?.[~index];
    requireShape(isText(wrapping) && Number.isInteger(head.eventsThrough), 'wrapping');
    return wrapping as Wrapping;
  });
}

/** One slow attempt must not keep much more than its own body in memory. */
const apart = (blob: Buffer): Buffer =>
  2 * blob.length > blob.buffer.byteLength ? blob : Buffer.from(blob);

function wholePackOf({ head, blobs }: Frame<StoredPack>): Pack {
  const bodies = blobs.map(apart);
  return packOf(head, (index) => blobAt(bodies, index));
}

export const decodePack = (frame: Buffer): Pack => wholePackOf(decodeFrame(frame));

export function decodeQueued(data: Buffer): QueuedDeliveries {
  const frame = decodeFrame<StoredPack>(data);
  const [first, ...rest] = wholePackOf(frame).deliveries;
  if (!first) throw new UnreadableRecord('the pack has no delivery');
  return { deliveries: [first, ...rest], rewrite: frame.head.rewrite };
}
