import { setTimeout as sleep } from 'node:timers/promises';
import { headers, type MsgHdrs } from 'nats';
import type { Broker, Stored } from './broker';
import { BrokerUnavailable } from './errors';

const PAUSES_MS = [20, 50, 100, 200, 400, 800];

/** The header by which the broker knows a repeat. */
export const MESSAGE_ID_HEADER = 'Nats-Msg-Id';

export function withMessageId(id: string): MsgHdrs {
  const identity = headers();
  identity.set(MESSAGE_ID_HEADER, id);
  return identity;
}

/**
 * Asks for a caller who is waiting: rides out a change of leader, and otherwise fails fast.
 * It repeats only what was certainly not done.
 */
export async function promptly<Result>(
  broker: Broker,
  ask: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    try {
      return await ask();
    } catch (error) {
      const pause = PAUSES_MS[tries];
      const passing =
        error instanceof BrokerUnavailable && error.certain && error.reason === 'away';
      if (!passing || !broker.connected || pause === undefined) {
        broker.noteFailure(error);
        throw error;
      }
      await sleep(pause);
    }
  }
}

export function publishPromptly(
  broker: Broker,
  subject: string,
  data: Buffer,
  identity?: MsgHdrs,
): Promise<Stored> {
  return promptly(broker, async () => {
    const stored = await broker.publish(subject, data, identity);
    // A cluster answers "duplicate" at sequence 0 when the first is unfinished, or was refused.
    if (stored.seq > 0) return stored;
    throw new BrokerUnavailable('away', 'NATS could not say whether it has this id');
  });
}
