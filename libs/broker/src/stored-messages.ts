import type { JetStreamManager, StoredMsg, StreamState } from 'nats';
import type { Broker } from './broker';
import { BrokerUnavailable, ignoring, JetStreamCode } from './errors';
import type { Cursor, LogMessage } from './partition-streams';
import { type FoundMessage, readMessageInTurn } from './single-messages';

/** Undefined if it has been trimmed or deleted. */
export function messageAt(
  { streams }: JetStreamManager,
  stream: string,
  seq: number,
): Promise<StoredMsg | undefined> {
  return streams.getMessage(stream, { seq }).catch(ignoring(JetStreamCode.noMessage));
}

export function cursorAt({
  sequence,
  time,
  nanos = '',
}: Pick<LogMessage, 'sequence' | 'time' | 'nanos'>): Cursor {
  return { sequence, time: `${new Date(time).toISOString().slice(0, -1)}${nanos}Z` };
}

export function cursorOf({ seq, time, timestamp }: StoredMsg): Cursor {
  const nanos = (/\.\d{3}(\d+)/.exec(timestamp)?.[1] ?? '').padEnd(6, '0');
  return cursorAt({ sequence: seq, time: time.getTime(), nanos });
}

/** As exactly as the cursor says, since the first release's have only milliseconds. */
export const isAt = (stored: StoredMsg, { time }: Cursor): boolean =>
  cursorOf(stored).time.startsWith(time.slice(0, -1));

/**
 * Reads a message that is known to have been stored. Undefined only if it has been removed since: a
 * new leader answers before it has all that the last one had.
 */
export async function unlessRemoved(
  broker: Broker,
  stream: string,
  seq: number,
  read: () => Promise<FoundMessage | undefined>,
): Promise<FoundMessage | undefined> {
  const stored = await read();
  if (stored) return stored;
  if (seq <= (await broker.stateOf(stream)).last_seq) return read();
  throw new BrokerUnavailable('away', `the leader of ${stream} does not have a message yet`);
}

/** The message that a repeated id was first stored as. In a cluster, the id can be known before it is. */
export function firstWithId(
  broker: Broker,
  workspace: number,
  stream: string,
  seq: number,
): Promise<FoundMessage | undefined> {
  return unlessRemoved(broker, stream, seq, () =>
    readMessageInTurn(broker, workspace, stream, { seq }),
  );
}

/** Bisects for the last of a run of messages, from the stream's start, that pass the test. */
export async function lastMessageWhere(
  manager: JetStreamManager,
  stream: string,
  range: Pick<StreamState, 'first_seq' | 'last_seq'>,
  test: (message: StoredMsg) => boolean,
): Promise<StoredMsg | undefined> {
  let found: StoredMsg | undefined;
  let [low, high] = [Math.max(1, range.first_seq), range.last_seq];
  while (low <= high) {
    const middle = Math.floor((low + high) / 2);
    // Messages may have been deleted from among the others.
    const query = { seq: middle, next_by_subj: '>' };
    const message = await manager.streams
      .getMessage(stream, query)
      .catch(ignoring(JetStreamCode.noMessage));
    if (message && message.seq <= high && test(message)) [found, low] = [message, message.seq + 1];
    else high = middle - 1;
  }
  return found;
}
