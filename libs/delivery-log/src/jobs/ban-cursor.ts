import type { HistoryAddress } from '@hookjet/broker';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import type { EventsByWorkspace } from './expired-events';

/** How far the search of one stream has come. */
export interface HistoryPlace extends HistoryAddress {
  /** The last message that has been read. */
  readonly after: number;
  /** What was stored later is not read. */
  readonly until: number;
  /** The events that selected ones were collapsed into, with their recipients, until they are routed. */
  readonly carriers: readonly (readonly [key: string, recipients: readonly string[]])[];
  readonly isAtEnd?: boolean;
}

/**
 * A job that bans its events goes over them in passes. One over the log goes by workspace, and oldest
 * first in each.
 */
export interface BanCursor {
  readonly pass: number;
  /** Absent before the pass has begun. */
  readonly workspace?: WorkspaceUid;
  /** The last event that has been planned there. */
  readonly after?: Stamp;
  /** Stored before they are acted on, so that a crash neither skips nor miscounts them. */
  readonly planned?: readonly Stamp[];
  /** How many of that workspace's events this pass has acted on. */
  readonly acted?: number;
  /** A pass over the streams has these in place of the four above. */
  readonly place?: HistoryPlace;
  readonly found?: EventsByWorkspace;
  readonly actedIn?: readonly (readonly [WorkspaceUid, events: number])[];
}
