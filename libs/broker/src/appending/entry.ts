import { kindOf } from '@hookjet/errors';
import type { AcceptedEvent, WorkspaceUid } from '@hookjet/records';
import { BrokerUnavailable } from '../errors';
import { KeySearch } from './repeat-finder';

/** What a record adds to the producer's own text at most: names, stamp, time, key id, traceparent. */
const HEAD_BYTES = 450;
const RECIPIENT_BYTES = 20;
/** Of a character, in UTF-8 or escaped. */
const CHARACTER_BYTES = 3;

export type Appended =
  | { readonly kind: 'stored' }
  /** Without `earlier` if that has been erased, or has given way. */
  | { readonly kind: 'repeat'; readonly earlier?: AcceptedEvent }
  /** It may have been stored all the same. */
  | { readonly kind: 'failed'; readonly error: unknown };

export interface AppendRequest {
  /** An event with a `key` is stored only if none of its workspace has had that key within the window. */
  readonly events: readonly AcceptedEvent[];
  /** No event may be stored unless all before it are. They must be one workspace's, and have keys. */
  readonly isRun?: boolean;
  /** Called once for each event, in any order. It must not throw. */
  onOutcome(index: number, outcome: Appended): void;
}

function bytesOf({ head, data, workspaceData, recipients, key = '' }: AcceptedEvent): number {
  let bytes = HEAD_BYTES + data.length + (workspaceData?.length ?? 0);
  let characters = (head.reference?.length ?? 0) + (head.collapseKey?.length ?? 0) + key.length;
  for (const recipient of recipients) {
    bytes += RECIPIENT_BYTES + (recipient.data?.length ?? 0);
    characters += recipient.userId.length;
  }
  for (const userId of head.removeRecipients ?? []) characters += userId.length + 1;
  return bytes + head.id.length + head.type.length + CHARACTER_BYTES * characters;
}

/** A request whose events are on their way. */
export class Submission {
  /** The first event of each workspace that failed. */
  failures?: Map<WorkspaceUid, { readonly index: number; readonly error: unknown }>;
  undecided: number;

  constructor(
    readonly request: AppendRequest,
    /** Counts up from one submission to the next. */
    readonly number: number,
    readonly cameAt: number,
    readonly onEnd: () => void,
  ) {
    this.undecided = request.events.length;
  }
}

/** One event on its way. */
export class Entry {
  readonly workspace: WorkspaceUid;
  readonly bytes: number;
  readonly search: KeySearch | undefined;
  /** It waits for room, or for the search for its key. So do its workspace's later events. */
  isHeld = false;
  isDecided = false;

  constructor(
    readonly event: AcceptedEvent,
    readonly submission: Submission,
    readonly index: number,
  ) {
    this.workspace = event.head.workspace;
    this.bytes = bytesOf(event);
    this.search = event.key === undefined ? undefined : new KeySearch(this.workspace, event.key);
  }

  decide(outcome: Appended): void {
    if (this.isDecided) return;
    this.isDecided = true;
    this.submission.request.onOutcome(this.index, outcome);
    if (--this.submission.undecided === 0) this.submission.onEnd();
  }

  fail(error: unknown): void {
    if (this.isDecided) return;
    const { submission, workspace, index } = this;
    submission.failures ??= new Map();
    if (index < (submission.failures.get(workspace)?.index ?? Infinity))
      submission.failures.set(workspace, { index, error });
    this.decide({ kind: 'failed', error });
  }

  /** False once it is decided. It fails here if it would overtake an event of its request that has. */
  goesOn(): boolean {
    const failure = this.submission.failures?.get(this.workspace);
    if (failure && failure.index < this.index) {
      const isOutage = kindOf(failure.error) === 'outage';
      this.fail(
        isOutage ? failure.error : new BrokerUnavailable('away', 'an earlier event failed'),
      );
    }
    return !this.isDecided;
  }
}

export const inOrderOfArrival = (one: Entry, other: Entry): number =>
  one.submission.number - other.submission.number || one.index - other.index;
