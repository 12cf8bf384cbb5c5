import type { Job } from '@hookjet/delivery-log';
import type { EventOutcome, Stamp, WorkspaceUid } from '@hookjet/records';

/** Few enough for a short transaction, though each may have gone to many endpoints. */
export const BATCH = 200;

/** One walk over a job's events. */
export interface Pass {
  /** It begins only when all that has been accepted so far is in the log. */
  readonly awaitsArrivals: boolean;
  /** It begins no sooner than this many milliseconds after the request. */
  readonly notWithin?: number;
  /** It reads the streams, for the events that have left the log. */
  readonly readsHistory?: boolean;
  /** It comes after the ban has been lifted, and is made even for a cancelled job. The last one must. */
  readonly clearsUp?: boolean;
  /** It is only for the events with this outcome. */
  readonly outcome?: EventOutcome;
}

/** What a kind of job does to the events that it bans. */
export interface BanAction {
  readonly passes: readonly Pass[];
  /** For the audit log of each workspace that it acts in. */
  readonly auditedAs: string;
  /** After a crash it is called again with the same events. */
  perform(workspace: WorkspaceUid, events: readonly Stamp[], job: Job): Promise<void>;
}
