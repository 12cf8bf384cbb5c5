import type { Cursor, Place } from '@hookjet/broker';
import type { AcceptedEvent, WorkspaceUid } from '@hookjet/records';

/** What is kept of a message of EVENTS while its events wait. */
export interface Origin {
  readonly sequence: number;
  readonly time: number;
  readonly bytes: number;
  /** The message before it. */
  readonly after: Cursor | undefined;
  /** A backlog has begun, or ceased, to keep it in memory. */
  hold(): void;
  letGo(): void;
}

export interface PlacedEvent {
  readonly event: AcceptedEvent;
  readonly origin: Origin;
  /** Its place within its message. */
  readonly index: number;
}

/** The time matters only in a stream that was replaced, whose sequences have started again. */
export function isBeyond(
  { sequence, time }: Pick<Origin, 'sequence' | 'time'>,
  cursor: Cursor | undefined,
): boolean {
  return !cursor || sequence > cursor.sequence || time > Date.parse(cursor.time);
}

/** One workspace's events that are not fanned out yet: the first in memory, any others in EVENTS. */
export class Backlog {
  private events: (PlacedEvent | undefined)[] = [];
  private head = 0;
  /** Of the whole messages that its events keep in memory. */
  heldBytes = 0;
  /** Of its events' data, wherever they are. */
  bytes: number;
  /** When a second reading was last begun for it. */
  rereadAt = 0;

  /** `unread` is where the events begin that were passed over. They must be read again. */
  constructor(
    readonly key: WorkspaceUid,
    public unread?: Place,
  ) {
    this.bytes = unread?.bytes ?? 0;
  }

  get first(): PlacedEvent | undefined {
    return this.events[this.head];
  }

  get place(): Place | undefined {
    const { first } = this;
    if (!first) return this.unread;
    const { after, sequence } = first.origin;
    return { after, first: first.index > 0 ? [sequence, first.index] : undefined };
  }

  /** All of the workspace's events that were stored before this have been fanned out. */
  get doneUntil(): number {
    const after = this.unread?.after;
    return this.first?.origin.time ?? (after ? Date.parse(after.time) : 0);
  }

  hasPassedOver({ origin, index }: Omit<PlacedEvent, 'event'>): boolean {
    if (!this.unread || !isBeyond(origin, this.unread.after)) return false;
    const [sequence, firstIndex = 0] = this.unread.first ?? [];
    return origin.sequence !== sequence || index >= firstIndex;
  }

  push(placed: PlacedEvent): void {
    const { origin } = placed;
    if (this.events.at(-1)?.origin !== origin) {
      this.heldBytes += origin.bytes;
      origin.hold();
    }
    this.events.push(placed);
  }

  shift(): void {
    const { first } = this;
    if (!first) return;
    this.events[this.head++] = undefined;
    this.bytes = Math.max(0, this.bytes - first.event.data.length);
    if (this.first?.origin !== first.origin) {
      this.heldBytes -= first.origin.bytes;
      first.origin.letGo();
    }
    if (2 * this.head < this.events.length) return;
    this.events = this.events.slice(this.head);
    this.head = 0;
  }
}
