import { type Cursor, cursorAt, type LogMessage, type SetAsideStream } from '@hookjet/broker';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import { kindOf } from '@hookjet/errors';
import { type AcceptedEvent, decodeEventsRecord, SHARED } from '@hookjet/records';
import type { ReadingProgress } from './reading-progress';
import type { WorkspaceLookup } from './workspace-lookup';

interface PlacedEvent {
  readonly event: AcceptedEvent;
  readonly sequence: number;
  /** Its place within its message. */
  readonly index: number;
  /** The message before its own. */
  readonly after: () => Cursor | undefined;
}

export interface ReadyEvent extends PlacedEvent {
  /** As it stands now. */
  readonly workspace: WorkspaceSnapshot;
}

interface Dependencies {
  readonly progress: ReadingProgress;
  readonly workspaces: WorkspaceLookup;
  readonly setAside: SetAsideStream;
}

/**
 * The events of these messages that can be routed now, each with its workspace. Those of a
 * workspace that cannot be loaded are postponed, and those of a deleted one dropped.
 */
export async function readBatch(
  messages: readonly LogMessage[],
  previous: Cursor | undefined,
  uses: Dependencies,
): Promise<ReadyEvent[]> {
  const { progress, workspaces } = uses;
  const events = await wantedEvents(messages, previous, uses);
  const found = await workspaces.find(new Set(events.map(({ event }) => event.head.workspace)));
  const ready: ReadyEvent[] = [];
  for (const { event, sequence, index, after } of events) {
    const uid = event.head.workspace;
    const workspace = found.get(uid);
    if (workspace) ready.push({ event, sequence, index, after, workspace });
    else if (workspace === undefined && !progress.isPassedOver(uid))
      progress.postpone(uid, after());
  }
  return ready;
}

async function wantedEvents(
  messages: readonly LogMessage[],
  previous: Cursor | undefined,
  { progress, workspaces, setAside }: Dependencies,
): Promise<PlacedEvent[]> {
  const wanted: PlacedEvent[] = [];
  for (const [at, message] of messages.entries()) {
    const { sequence } = message;
    const after = (): Cursor | undefined => {
      const before = messages[at - 1];
      return before ? cursorAt(before) : previous;
    };
    try {
      const record = decodeEventsRecord(message.data);
      if (record.kind === 'marker') {
        workspaces.noteMarker(record.workspace, record.revision);
        continue;
      }
      record.events.forEach((event, index) => {
        if (progress.wants(event.head.workspace, message))
          wanted.push({ event, sequence, index, after });
      });
    } catch (error) {
      if (kindOf(error) === 'newer_record') progress.postponeNewer(message, after());
      // A second reading wants no workspace that could not be named, so this is done once.
      else if (progress.wants(SHARED, message)) await setAside.add(message, error);
    }
  }
  return wanted;
}
