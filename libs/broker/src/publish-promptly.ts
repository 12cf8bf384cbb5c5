import { setTimeout as sleep } from 'node:timers/promises';
import type { MsgHdrs } from 'nats';
import type { Broker, Stored } from './broker';
import { BrokerUnavailable } from './errors';

const PAUSES_MS = [20, 50, 100, 200, 400, 800];

/** A cluster answers "duplicate" at sequence 0 when the first is unfinished, or was refused. */
export function requireSequence(stored: Stored): Stored {
  if (stored.seq > 0) return stored;
  throw new BrokerUnavailable('away', 'NATS could not say whether it has this id');
}

/**
 * Publishes for a caller who is waiting: rides out a change of leader, and otherwise fails fast.
 * It repeats only what was certainly not stored.
 */
export async function publishPromptly(
  broker: Broker,
  subject: string,
  data: Buffer,
  headers?: MsgHdrs,
): Promise<Stored> {
  for (let tries = 0; ; tries++) {
    try {
      return requireSequence(await broker.publish(subject, data, headers));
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
