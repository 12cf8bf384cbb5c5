import { type Cursor, cursorAt, type Message } from '@hookjet/broker';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import { kindOf } from '@hookjet/errors';
import {
  type AcceptedEvent,
  decodeEventsRecord,
  SHARED,
  type WorkspaceUid,
} from '@hookjet/records';
import type { Assignment } from './assignment';
import type { ReadingProgress } from './reading-progress';

export interface ReadyEvent {
  readonly event: AcceptedEvent;
  readonly sequence: number;
  /** Its place within its message. */
  readonly index: number;
  /** The message before its own. */
  readonly after: () => Cursor | undefined;
  /** As it stands now. */
  readonly workspace: WorkspaceSnapshot;
}

/** Null for a deleted workspace; undefined for one that cannot be loaded now. */
type Loaded = WorkspaceSnapshot | null | undefined;

/** Reads pulled messages, and pairs each event with a snapshot at least as new as their markers. */
export async function prepareBatch(
  messages: readonly Message[],
  previous: Cursor | undefined,
  progress: ReadingProgress,
  assignment: Assignment,
): Promise<ReadyEvent[]> {
  const { directory, streams, lease } = assignment;
  const revisions = new Map<WorkspaceUid, number>();
  const wanted: { event: AcceptedEvent; at: number; sequence: number; index: number }[] = [];

  const before = (at: number): Cursor | undefined => {
    const message = messages[at - 1];
    return message ? cursorAt(message) : previous;
  };

  for (const [at, message] of messages.entries()) {
    const { sequence } = message;
    try {
      const record = decodeEventsRecord(message.data);
      if (record.kind === 'marker') {
        directory.expect(record.workspace, record.revision);
        revisions.set(record.workspace, record.revision);
        continue;
      }
      record.events.forEach((event, index) => {
        if (progress.wants(event.head.workspace, message))
          wanted.push({ event, at, sequence, index });
      });
    } catch (error) {
      if (kindOf(error) === 'newer_record') progress.postponeNewer(message, before(at));
      // A second reading wants no workspace that could not be named, so this is done once.
      else if (progress.wants(SHARED, message))
        await streams.setAside.keep(message, error, lease.signal);
    }
  }

  const snapshots = new Map<WorkspaceUid, Loaded>();
  const loads: Promise<unknown>[] = [];
  for (const { event } of wanted) {
    const uid = event.head.workspace;
    if (snapshots.has(uid)) continue;
    const cached = directory.peek(uid, revisions.get(uid));
    snapshots.set(uid, cached);
    if (cached !== undefined) continue;
    loads.push(directory.load(uid, revisions.get(uid)).then((each) => snapshots.set(uid, each)));
  }
  if (loads.length > 0) await Promise.allSettled(loads);

  const ready: ReadyEvent[] = [];
  for (const { event, at, sequence, index } of wanted) {
    const uid = event.head.workspace;
    const workspace = snapshots.get(uid);
    if (workspace) ready.push({ event, sequence, index, after: () => before(at), workspace });
    else if (workspace === undefined && !progress.isStalled(uid))
      progress.postpone(uid, before(at));
  }
  return ready;
}
