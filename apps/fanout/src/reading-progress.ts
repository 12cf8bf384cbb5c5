import { type Bookmark, type Cursor, earliestNeeded, type Message } from '@hookjet/broker';
import { FORMAT_VERSION, versionOf, type WorkspaceUid } from '@hookjet/records';

/**
 * Tracks what has been fanned out. A workspace that cannot be loaded must not hold up the others,
 * so its events are passed over, and a later second reading picks out just those. A later
 * release's records are passed over likewise, and picked out by the first owner that can read them.
 */
export class ReadingProgress {
  private cursor?: Cursor;
  private readonly postponed = new Map<number, { after?: Cursor }>();
  private readonly newer = new Map<number, { after?: Cursor }>();
  /** The postponed workspaces that this reading is passing over. */
  private readonly stalled = new Set<number>();
  private rereading = false;

  constructor({ cursor, postponed }: Bookmark) {
    this.cursor = cursor;
    for (const [key, place] of Object.entries(postponed)) {
      (-Number(key) > FORMAT_VERSION ? this.newer : this.postponed).set(Number(key), place);
    }
  }

  get bookmark(): Bookmark {
    const postponed = Object.fromEntries([...this.postponed, ...this.newer]);
    return { cursor: this.cursor, postponed };
  }

  get hasNewer(): boolean {
    return this.newer.size > 0;
  }

  get hasStalled(): boolean {
    return this.stalled.size > 0;
  }

  isStalled(workspace: WorkspaceUid): boolean {
    return this.stalled.has(workspace);
  }

  /** Begins a reading, and says where it must start. */
  begin(): Cursor | undefined {
    this.stalled.clear();
    this.rereading = this.postponed.size > 0;
    return earliestNeeded({ cursor: this.cursor, postponed: Object.fromEntries(this.postponed) });
  }

  wants(workspace: WorkspaceUid, message: Message): boolean {
    if (this.stalled.has(workspace)) return false;
    if (!this.rereading || isBeyond(message.sequence, message.time, this.cursor)) return true;
    return [workspace, -versionOf(message.data)].some((key) => {
      const place = this.postponed.get(key);
      return place !== undefined && isBeyond(message.sequence, message.time, place.after);
    });
  }

  /** `after` is the message before the first that is passed over. */
  postpone(workspace: WorkspaceUid, after: Cursor | undefined): void {
    this.stalled.add(workspace);
    this.postponed.set(workspace, { after });
  }

  postponeNewer({ data }: Message, after: Cursor | undefined): void {
    if (!this.newer.has(-versionOf(data))) this.newer.set(-versionOf(data), { after });
  }

  /** Everything wanted, up to `reached`, is safely in the next stream. */
  advance(reached: Cursor): void {
    const time = Date.parse(reached.time);
    // Asking about the next message tells whether this one was the last to be read again.
    if (this.rereading && !isBeyond(reached.sequence + 1, time, this.cursor)) {
      for (const [workspace, { after }] of this.postponed) {
        if (!this.stalled.has(workspace) && isBeyond(reached.sequence, time, after)) {
          this.postponed.set(workspace, { after: reached });
        }
      }
      return;
    }
    this.cursor = reached;
    if (!this.rereading) return;
    this.rereading = false;
    for (const workspace of this.postponed.keys()) {
      if (!this.stalled.has(workspace)) this.postponed.delete(workspace);
    }
  }
}

/** The time matters only in a stream that was replaced, whose sequences have started again. */
function isBeyond(sequence: number, time: number, cursor: Cursor | undefined): boolean {
  return !cursor || sequence > cursor.sequence || time > Date.parse(cursor.time);
}
