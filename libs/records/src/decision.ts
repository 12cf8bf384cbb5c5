import type { EndpointUid, Stamp, WorkspaceUid } from './ids';

export type EventOutcome = 'held' | 'collapsed' | 'retracted' | 'routed' | 'set_aside';

/** What fan-out decided about an event. Any outcome replaces `held`, and `routed` replaces `set_aside`. */
export interface Decision {
  readonly workspace: WorkspaceUid;
  readonly acceptance: Stamp;
  readonly id: string;
  readonly type: string;
  readonly occurredAt: number;
  readonly reference?: string;
  readonly recipients?: readonly string[];
  readonly outcome: EventOutcome;
  /** The id of the event that it went out as. */
  readonly collapsedInto?: string;
  /** Why it was set aside. */
  readonly reason?: string;
  /** Endpoints that would have got it, had their filter let it through. */
  readonly filtered?: readonly EndpointUid[];
}
