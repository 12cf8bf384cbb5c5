import { setImmediate } from 'node:timers/promises';
import type { Broker } from './broker';
import type { Message } from './consumer';
import { NatsLogReader } from './log-reader';
import type { Cursor } from './partition-streams';

/** Decoding more would hold the event loop for long, since a deflated head grows fivefold. */
const DECODED_AT_ONCE_BYTES = 128 * 1024;

export interface Following {
  readonly after?: Cursor;
  /** Without it, reading ends where the stream ended when it began. */
  readonly signal?: AbortSignal;
}

function takeSlice(messages: Message[]): Message[] {
  let bytes = 0;
  const last = messages.findIndex(({ data }) => (bytes += data.length) >= DECODED_AT_ONCE_BYTES);
  return messages.splice(0, last + 1 || messages.length);
}

/** The messages of an append-only stream, in order and in slices, none of them empty. */
export async function* followStream(
  broker: Broker,
  name: string,
  { after, signal }: Following,
): AsyncGenerator<Message[]> {
  const end = signal ? Infinity : (await broker.stateOf(name)).last_seq;
  let wake: (() => void) | undefined;
  const reader = new NatsLogReader(broker, name, after, () => wake?.());
  const close = (): void => {
    void reader.close();
    wake?.();
  };
  signal?.addEventListener('abort', close);
  try {
    for (let last = 0; last < end && (signal ? !signal.aborted : !reader.caughtUp);) {
      const messages = reader.take();
      if (messages.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      last = messages.at(-1)?.sequence ?? last;
      while (messages.length > 0 && !signal?.aborted) {
        yield takeSlice(messages);
        if (messages.length > 0) await setImmediate();
      }
    }
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
