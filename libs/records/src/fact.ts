import { attemptOf, type AttemptTuple, tupleOfAttempt } from './attempt';
import type { Attempt, Delivery, DeliveryState } from './delivery';
import {
  blobAt,
  decodeFrame,
  encodeDeflatedFrame,
  encodeFrame,
  type Frame,
  isListOf,
  isObject,
  requireShape,
  UnreadableRecord,
} from './frame';
import type { EndpointUid, WorkspaceUid } from './ids';
import { deliveryReader, deliveryWriter, type StoredDelivery } from './named-events';
import { encodeKeptPack, type KeptBody, keptPackOf, type Pack, type StoredPack } from './pack';

/** Why a delivery is `dead`. */
export type DeadReason = 'retries_exhausted' | 'expired' | 'gone' | 'backlog_full' | 'lost';

/** It repeats the delivery, so that it can be projected even if it overtakes its pack. */
export interface DeliveryUpdate {
  readonly delivery: Delivery;
  readonly state: DeliveryState;
  readonly attemptCount: number;
  readonly nextAttemptAt?: number;
  readonly deadReason?: DeadReason;
  readonly attempt?: Attempt;
}

/** A run of failures, as it stood when it became long enough to tell people of. */
export interface Warning {
  /** The time of its first failure, which tells it from the endpoint's other runs. */
  readonly since: number;
  readonly failures: number;
  /** Of its latest failure. */
  readonly errorCode: string;
}

export interface EndpointUpdate {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  /** `failing` and `gone` disable it, unless it has been enabled since `revision`. */
  readonly change: 'warned' | 'paused' | 'resumed' | 'failing' | 'gone';
  readonly revision: number;
  readonly at: number;
  /** With `warned`. */
  readonly warning?: Warning;
}

export interface Updates {
  readonly kind: 'updates';
  readonly deliveries: readonly DeliveryUpdate[];
  readonly endpoints: readonly EndpointUpdate[];
}

/** A message that could not be processed. Its bytes are in SET_ASIDE, unless it is from FACTS. */
export interface SetAside {
  readonly kind: 'set_aside';
  readonly stream: string;
  readonly sequence: number;
  readonly reason: string;
  readonly at: number;
}

/** What FACTS holds. Any fact may come twice. */
export type Fact = Pack<KeptBody> | Updates | SetAside;

type UpdateTuple = [
  delivery: StoredDelivery,
  state: DeliveryState,
  attemptCount: number,
  attempt?: AttemptTuple | Attempt | null,
  nextAttemptAt?: number | null,
  deadReason?: DeadReason | null,
];

type StoredUpdates = Omit<Updates, 'deliveries'> & { deliveries: UpdateTuple[] };

function tupleOfUpdate(update: DeliveryUpdate, tuple: StoredDelivery): UpdateTuple {
  const { delivery, state, attemptCount, attempt, nextAttemptAt, deadReason } = update;
  const stored = attempt && tupleOfAttempt(attempt, delivery.eventId);
  return (nextAttemptAt ?? deadReason) === undefined
    ? [tuple, state, attemptCount, stored]
    : [tuple, state, attemptCount, stored, nextAttemptAt, deadReason];
}

function updateOf(
  delivery: Delivery,
  [, state, attemptCount, attempt, nextAttemptAt, deadReason]: UpdateTuple,
): DeliveryUpdate {
  return {
    delivery,
    state,
    attemptCount,
    attempt: attempt ? attemptOf(attempt, delivery.eventId) : undefined,
    nextAttemptAt: nextAttemptAt ?? undefined,
    deadReason: deadReason ?? undefined,
  };
}

export function encodeFact(fact: Fact): Buffer {
  if (fact.kind === 'pack') return encodeKeptPack(fact);
  if (fact.kind === 'set_aside') return encodeFrame(fact);
  const write = deliveryWriter();
  const deliveries = fact.deliveries.map((update) => tupleOfUpdate(update, write(update.delivery)));
  return encodeDeflatedFrame({ ...fact, deliveries });
}

/** Where and when a fact was first stored, if a migration has moved it since. */
export interface FactOrigin {
  readonly sequence: number;
  readonly time: number;
}

type Moved = FactOrigin & { kind: 'moved' };
type FactHead = StoredPack | StoredUpdates | SetAside | Moved | { kind: 'blank' };

/** `fact` is carried as it is, so it need not be readable. */
export function encodeMovedFact({ sequence, time }: FactOrigin, fact: Buffer): Buffer {
  return encodeFrame({ kind: 'moved', sequence, time } satisfies Moved, [fact]);
}

/** Undefined for any other record, readable or not. */
export function originOfFact(frame: Buffer): FactOrigin | undefined {
  try {
    const { head } = decodeFrame<FactHead>(frame);
    return head.kind === 'moved' ? head : undefined;
  } catch {
    return undefined;
  }
}

export const decodeFact = (frame: Buffer): Fact => decodeFactAndOrigin(frame).fact;

export function decodeFactAndOrigin(frame: Buffer): { fact: Fact; origin?: FactOrigin } {
  const { head, blobs } = decodeFrame<FactHead>(frame);
  if (head.kind !== 'moved') return { fact: factOf({ head, blobs }) };
  return { fact: factOf(decodeFrame<FactHead>(blobAt(blobs, 0))), origin: head };
}

function factOf({ head, blobs }: Frame<FactHead>): Fact {
  if (head.kind === 'pack') return keptPackOf({ head, blobs });
  if (head.kind === 'updates') {
    requireShape(isListOf(head.deliveries, Array.isArray), 'list of deliveries');
    requireShape(isListOf(head.endpoints, isObject), 'list of endpoints');
    const read = deliveryReader();
    return { ...head, deliveries: head.deliveries.map((tuple) => updateOf(read(tuple[0]), tuple)) };
  }
  if (head.kind === 'set_aside') return head;
  if (head.kind === 'blank') return { kind: 'updates', deliveries: [], endpoints: [] };
  throw new UnreadableRecord('the fact is of an unknown kind');
}
