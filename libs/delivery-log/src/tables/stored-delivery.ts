import type {
  Attempt,
  DeadReason,
  Delivery,
  DeliveryState,
  EndpointUid,
  WorkspaceUid,
} from '@hookjet/records';
import { attemptsOf, isOpen } from './attempt-lines';
import { toStamp } from './columns';

/** A row of `log_deliveries`, as pg gives it. */
export interface DeliveryColumns {
  workspace_uid: string;
  endpoint_uid: string;
  stamp: string;
  attempt_count: number;
  alias: string | null;
  next_attempt_at: string | null;
  redelivery_of: string | null;
  state: DeliveryState;
  event_id: string;
  event_type: string;
  body_key: string;
  message_id: string | null;
  dead_reason: DeadReason | null;
  attempts: string;
  erased: boolean | null;
}

export interface StoredDelivery {
  readonly delivery: Delivery;
  readonly state: DeliveryState;
  readonly attemptCount: number;
  readonly nextAttemptAt?: number;
  readonly deadReason?: DeadReason;
  /** Oldest first. */
  readonly attempts: readonly Attempt[];
  readonly erased: boolean;
}

export function storedDeliveryOf(row: DeliveryColumns): StoredDelivery {
  return {
    delivery: {
      workspace: Number(row.workspace_uid) as WorkspaceUid,
      endpoint: Number(row.endpoint_uid) as EndpointUid,
      stamp: toStamp(row.stamp),
      alias: row.alias === null ? undefined : Number(row.alias),
      acceptance: toStamp(row.redelivery_of ?? row.stamp),
      eventId: row.event_id,
      eventType: row.event_type,
      messageId: row.message_id ?? undefined,
      bodyKey: row.body_key,
    },
    state: row.state,
    attemptCount: row.attempt_count,
    nextAttemptAt: row.next_attempt_at === null ? undefined : Number(row.next_attempt_at),
    deadReason: row.dead_reason ?? undefined,
    attempts: attemptsOf(row.attempts, row.state, row.event_id),
    erased: row.erased === true,
  };
}

/** The newest attempt that has an outcome. */
export const lastOutcome = ({ attempts }: StoredDelivery): Attempt | undefined =>
  attempts.findLast((attempt) => !isOpen(attempt) || attempt.errorCode !== undefined);
