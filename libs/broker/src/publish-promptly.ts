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

const isPassing = (error: unknown): boolean =>
  error instanceof BrokerUnavailable && error.certain && error.reason === 'away';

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
      if (!isPassing(error) || !broker.connected || pause === undefined) {
        broker.noteFailure(error);
        throw error;
      }
      await sleep(pause);
    }
  }
}

/**
 * Likewise for writes that are all started at once, and must not be stored out of that order. One is
 * repeated only if all after it were refused too, and only once the one before it is stored.
 */
export function promptlyInOrder(broker: Broker): (write: () => Promise<Stored>) => Promise<Stored> {
  const wereRefused: Promise<boolean>[] = [];
  let latest: Promise<Stored> | undefined;
  return (write) => {
    const [before, firstTry, place] = [latest, write(), wereRefused.length];
    wereRefused.push(firstTry.then(() => false, isPassing));
    latest = firstTry.catch(async (error: unknown) => {
      const refusals = await Promise.all(wereRefused.slice(place));
      const [{ status }] = await Promise.allSettled([before]);
      if (refusals.every(Boolean) && status === 'fulfilled') return promptly(broker, write);
      broker.noteFailure(error);
      throw error;
    });
    return latest;
  };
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
