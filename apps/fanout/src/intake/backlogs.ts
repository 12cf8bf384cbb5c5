import {
  type Bookmark,
  type Cursor,
  cursorAt,
  type LogMessage,
  type Place,
  type SetAsideStream,
} from '@hookjet/broker';
import { kindOf } from '@hookjet/errors';
import {
  decodeEventsRecord,
  type EventsRecord,
  FORMAT_VERSION,
  versionOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Backlog, isBeyond, type Origin } from './backlog';
import { type Held, MessageOrigin } from './message-origin';

interface Dependencies {
  /** What the workspaces that are behind may keep in memory between them. */
  readonly heldBytes: number;
  readonly setAside: SetAsideStream;
  readonly onMarker: (workspace: WorkspaceUid, revision: number) => void;
  /** A backlog has events in memory again. */
  readonly onEvents: (key: WorkspaceUid) => void;
}

/** A backlog with such a key is no workspace's: it has the records that an earlier release left. */
const keyOfVersion = ({ data }: LogMessage): WorkspaceUid => -versionOf(data) as WorkspaceUid;
export const isOfVersion = (key: number): boolean => key < 0;

/**
 * Sorts a partition's events by workspace. The first reading never waits for a workspace: once one
 * has its share in memory, its events are passed over, and a second reading picks them out later.
 * A later release's records are passed over too, for the first owner that can read them.
 */
export class Backlogs {
  /** How far the first reading has come. */
  cursor?: Cursor;
  private readonly backlogs = new Map<WorkspaceUid, Backlog>();
  private readonly held: Held = { bytes: 0 };
  private readonly newer = new Map<number, Place>();

  constructor(
    { cursor, postponed }: Bookmark,
    private readonly uses: Dependencies,
  ) {
    this.cursor = cursor;
    for (const [name, place] of Object.entries(postponed)) {
      const key = Number(name) as WorkspaceUid;
      if (-Number(name) > FORMAT_VERSION) this.newer.set(key, place);
      else if (place.after?.time !== cursor?.time || place.after?.sequence !== cursor?.sequence) {
        this.backlogs.set(key, new Backlog(key, place));
      }
    }
  }

  get all(): Backlog[] {
    return [...this.backlogs.values()];
  }

  get postponed(): Bookmark['postponed'] {
    const places = this.all.map(({ key, place, bytes }) => [key, { ...place, bytes }] as const);
    return Object.fromEntries([...places, ...this.newer]);
  }

  get hasNewer(): boolean {
    return this.newer.size > 0;
  }

  /** What an earlier release left comes before anything else. */
  get ofVersion(): Backlog | undefined {
    return this.all.find(({ key }) => isOfVersion(key));
  }

  /** Those that wait for a second reading, now or once they have room. */
  get behind(): Backlog[] {
    const { ofVersion } = this;
    return (ofVersion ? [ofVersion] : this.all).filter(({ unread }) => unread);
  }

  get(key: WorkspaceUid): Backlog | undefined {
    return this.backlogs.get(key);
  }

  /** Shares count only once memory is short, since a message that many hold is in each one's. */
  hasRoom({ heldBytes }: Backlog): boolean {
    const limit = this.uses.heldBytes;
    return this.held.bytes < limit || heldBytes < limit / this.backlogs.size;
  }

  /** Its first event has been fanned out. */
  shift(backlog: Backlog): void {
    backlog.shift();
    if (!backlog.first && !backlog.unread) this.backlogs.delete(backlog.key);
  }

  /** Takes the next messages of the first reading, and says how many events they have. */
  async read(messages: readonly LogMessage[]): Promise<number> {
    const full = new Set(this.all.filter((backlog) => !this.hasRoom(backlog)));
    let events = 0;
    for (const [at, message] of messages.entries()) {
      const origin = new MessageOrigin(message, messages[at - 1], this.cursor, this.held);
      const record = decode(message);
      if ('error' in record) {
        await this.keepUnreadable(message, origin, record.error);
      } else if (record.kind === 'marker') {
        this.uses.onMarker(record.workspace, record.revision);
      } else {
        events += record.events.length;
        for (const [index, event] of record.events.entries()) {
          const backlog = this.of(event.head.workspace);
          backlog.bytes += event.data.length;
          if (full.has(backlog)) backlog.unread ??= { after: origin.after };
          if (!backlog.unread) this.push(backlog, { event, origin, index });
        }
      }
    }
    const last = messages.at(-1);
    if (last) this.cursor = cursorAt(last);
    return events;
  }

  /**
   * Takes the messages after `reached` of a second reading, for backlogs that need nothing earlier.
   * False once it has caught up with the first.
   */
  async reread(
    all: readonly LogMessage[],
    reached: Cursor | undefined,
    wanting: readonly Backlog[],
  ): Promise<boolean> {
    const end = this.cursor?.sequence ?? 0;
    const messages = all.filter(({ sequence }) => sequence <= end);
    const members = new Map(wanting.map((backlog) => [backlog.key, backlog]));
    for (const [at, message] of messages.entries()) {
      const origin = new MessageOrigin(message, messages[at - 1], reached, this.held);
      const ofVersion = members.get(keyOfVersion(message));
      const record = decode(message);
      if ('error' in record) {
        if (!ofVersion?.hasPassedOver({ origin, index: 0 })) continue;
        await this.keepUnreadable(message, origin, record.error);
      } else if (record.kind === 'events') {
        for (const [index, event] of record.events.entries()) {
          const placed = { event, origin, index };
          const { workspace } = event.head;
          const backlog = this.get(workspace)?.hasPassedOver(placed)
            ? members.get(workspace)
            : ofVersion;
          if (backlog?.hasPassedOver(placed)) this.push(backlog, placed);
        }
      }
    }
    const last = all.at(-1);
    const goesOn = !last || last.sequence < end;
    for (const backlog of wanting) {
      if (!goesOn) backlog.unread = undefined;
      else if (last && isBeyond(last, backlog.unread?.after)) {
        backlog.unread = { after: cursorAt(last) };
      }
      if (!backlog.first && !backlog.unread) this.backlogs.delete(backlog.key);
    }
    return goesOn;
  }

  private of(workspace: WorkspaceUid): Backlog {
    let backlog = this.backlogs.get(workspace);
    if (!backlog) this.backlogs.set(workspace, (backlog = new Backlog(workspace)));
    return backlog;
  }

  private push(backlog: Backlog, placed: NonNullable<Backlog['first']>): void {
    if (!backlog.first) this.uses.onEvents(backlog.key);
    backlog.push(placed);
  }

  private async keepUnreadable(message: LogMessage, origin: Origin, error: unknown): Promise<void> {
    const key = keyOfVersion(message);
    if (kindOf(error) !== 'newer_record') await this.uses.setAside.add(message, error);
    else if (!this.newer.has(key)) this.newer.set(key, { after: origin.after });
  }
}

function decode({ data }: LogMessage): EventsRecord | { readonly error: unknown } {
  try {
    return decodeEventsRecord(data);
  } catch (error) {
    return { error };
  }
}
