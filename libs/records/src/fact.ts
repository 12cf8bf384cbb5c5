import type { Attempt, Delivery, DeliveryState } from './delivery';
import { decodeFrame, encodeFrame, UnreadableRecord } from './frame';
import type { EndpointUid, WorkspaceUid } from './ids';
import { encodePack, type Pack, packOf, type StoredPack } from './pack';

/** Why a delivery is `dead`. */
export type DeadReason = 'retries_exhausted' | 'expired' | 'gone' | 'backlog_full';

/** It repeats the delivery, so that it can be projected even if it overtakes its pack. */
export interface DeliveryUpdate {
  readonly delivery: Delivery;
  readonly state: DeliveryState;
  readonly attemptCount: number;
  readonly nextAttemptAt?: number;
  readonly deadReason?: DeadReason;
  readonly attempt?: Attempt;
}

export interface EndpointUpdate {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  /** `failing` and `gone` disable it, unless it has been enabled since `revision`. */
  readonly change: 'paused' | 'resumed' | 'failing' | 'gone';
  readonly revision: number;
  readonly at: number;
}

export interface Updates {
  readonly kind: 'updates';
  readonly deliveries: readonly DeliveryUpdate[];
  readonly endpoints: readonly EndpointUpdate[];
}

/** A message that could not be read. Its bytes are kept in the SET_ASIDE stream. */
export interface SetAside {
  readonly kind: 'set_aside';
  readonly stream: string;
  readonly sequence: number;
  readonly reason: string;
  readonly at: number;
}

/** What FACTS holds. Any fact may come twice. */
export type Fact = Pack | Updates | SetAside;

export function encodeFact(fact: Fact): Buffer {
  return fact.kind === 'pack' ? encodePack(fact) : encodeFrame(fact);
}

export function decodeFact(frame: Buffer): Fact {
  const { head, blobs } = decodeFrame<StoredPack | Updates | SetAside>(frame);
  if (head.kind === 'pack') return packOf({ head, blobs });
  if (head.kind === 'updates' || head.kind === 'set_aside') return head;
  throw new UnreadableRecord('the fact is of an unknown kind');
}
