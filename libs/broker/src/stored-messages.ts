import type { JetStreamManager, StoredMsg, StreamState } from 'nats';
import { ignoring, JetStreamCode } from './errors';
import type { Cursor } from './partition-streams';

/** Undefined if it has been trimmed or deleted. */
export function messageAt(
  { streams }: JetStreamManager,
  stream: string,
  seq: number,
): Promise<StoredMsg | undefined> {
  return streams.getMessage(stream, { seq }).catch(ignoring(JetStreamCode.noMessage));
}

export const cursorOf = ({ seq, time }: StoredMsg): Cursor => ({
  sequence: seq,
  time: time.toISOString(),
});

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
    const message = await messageAt(manager, stream, middle);
    if (message && test(message)) [found, low] = [message, middle + 1];
    else high = middle - 1;
  }
  return found;
}
