import { type Bookmark, type Cursor, earliestNeeded, type LogMessage } from '@hookjet/broker';
import { FORMAT_VERSION, versionOf, type WorkspaceUid } from '@hookjet/records';

/**
 * Tracks what has been fanned out. A workspace that cannot be loaded must not delay the others,
 * so its events are passed over, and a later second reading picks out just those. A later
 * release's records are passed over likewise, and picked out by the first owner that can read them.
 */
export class ReadingProgress {
  private cursor?: Cursor;
  private readonly postponed = new Map<number, { after?: Cursor }>();
  private readonly newer = new Map<number, { after?: Cursor }>();
  /** The postponed workspaces that this reading is passing over. */
  readonly passedOver = new Set<WorkspaceUid>();
  /** This reading is still among messages that an earlier one has been through. */
  isRereading = false;

  constructor({ cursor, postponed }: Bookmark) {
    this.cursor = cursor;
    for (const [key, place] of Object.entries(postponed)) {
      if (-Number(key) > FORMAT_VERSION) this.newer.set(Number(key), place);
      else this.postponed.set(Number(key), place);
    }
  }

  get bookmark(): Bookmark {
    const postponed = Object.fromEntries([...this.postponed, ...this.newer]);
    return { cursor: this.cursor, postponed };
  }

  get hasNewer(): boolean {
    return this.newer.size > 0;
  }

  isPassedOver(workspace: number): boolean {
    return this.passedOver.has(workspace as WorkspaceUid);
  }

  /** Begins a reading, and says where it must start. It does not go back for what `stillWaits`. */
  begin(stillWaits: (workspace: WorkspaceUid) => boolean): Cursor | undefined {
    for (const workspace of this.passedOver) {
      if (!stillWaits(workspace)) this.passedOver.delete(workspace);
    }
    const wanted = [...this.postponed].filter(([key]) => !this.isPassedOver(key));
    this.isRereading = wanted.length > 0;
    return earliestNeeded({ cursor: this.cursor, postponed: Object.fromEntries(wanted) });
  }

  wants(workspace: WorkspaceUid, message: LogMessage): boolean {
    if (this.passedOver.has(workspace)) return false;
    if (!this.isRereading || isBeyond(message.sequence, message.time, this.cursor)) return true;
    return [workspace, -versionOf(message.data)].some((key) => {
      const place = this.postponed.get(key);
      return place !== undefined && isBeyond(message.sequence, message.time, place.after);
    });
  }

  /** `after` is the message before the first that is passed over. */
  postpone(workspace: WorkspaceUid, after: Cursor | undefined): void {
    this.passedOver.add(workspace);
    this.postponed.set(workspace, { after });
  }

  postponeNewer({ data }: LogMessage, after: Cursor | undefined): void {
    if (!this.newer.has(-versionOf(data))) this.newer.set(-versionOf(data), { after });
  }

  /** Everything wanted, up to `reached`, is safely in the next stream. */
  advance(reached: Cursor): void {
    const time = Date.parse(reached.time);
    // Asking about the next message tells whether this one was the last to be read again.
    if (this.isRereading && !isBeyond(reached.sequence + 1, time, this.cursor)) {
      for (const [workspace, { after }] of this.postponed) {
        if (!this.isPassedOver(workspace) && isBeyond(reached.sequence, time, after)) {
          this.postponed.set(workspace, { after: reached });
        }
      }
      return;
    }
    this.cursor = reached;
    if (!this.isRereading) return;
    this.isRereading = false;
    for (const workspace of this.postponed.keys()) {
      if (!this.isPassedOver(workspace)) this.postponed.delete(workspace);
    }
  }
}

/** The time matters only in a stream that was replaced, whose sequences have started again. */
function isBeyond(sequence: number, time: number, cursor: Cursor | undefined): boolean {
  return !cursor || sequence > cursor.sequence || time > Date.parse(cursor.time);
}
