import type { Broker, Stored } from './broker';

/** No message has this sequence. One past the end would make a 2.10 cluster reset the stream. */
const NO_MESSAGE = 0;

/**
 * For a write that a cluster has called a duplicate at sequence 0. Either the first with its id is
 * still being copied, or it was lost or refused, and the id is spoilt for the whole window. Only in
 * that case is the answer sequence 0 again, and another id is then safe.
 */
export async function settleRepeat(
  broker: Broker,
  stream: string,
  send: () => Promise<Stored>,
): Promise<Stored> {
  // A deletion is answered only after every write that the stream had before it.
  await broker.deleteMessage(stream, NO_MESSAGE);
  return send();
}
