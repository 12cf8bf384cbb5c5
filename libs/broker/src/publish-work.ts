import { Outage } from '@hookjet/errors';
import { newStamp } from '@hookjet/records';
import type { Broker, Stored } from './broker';
import { BrokerUnavailable } from './errors';
import type { Stream } from './namespace';
import type { Lease } from './lease';
import { withMessageId } from './publish-promptly';
import type { Outgoing } from './requests';
import { settleRepeat } from './settle-repeat';

/**
 * Stores work for a lease's holder, waiting out any outage, and resolves to its sequence. It
 * carries an id, so that a repeat after a late or lost answer is not stored, and sent, twice.
 */
export function publishWork(
  broker: Broker,
  { name, subject }: Stream,
  frame: Outgoing,
  lease: Lease,
): Promise<number> {
  let identity = withMessageId(newStamp());
  let mayBeStored = false;
  const send = async (): Promise<Stored> => {
    if (!lease.valid()) throw new Outage('the lease has run out');
    return broker.publish(subject, frame, identity).catch((error: unknown) => {
      mayBeStored ||= error instanceof BrokerUnavailable && !error.certain;
      throw error;
    });
  };
  const write = async (): Promise<number> => {
    const seq = (await send()).seq || (await settleRepeat(broker, name, send)).seq;
    if (seq > 0) return seq;
    identity = withMessageId(newStamp());
    throw new Outage('NATS has the id of a message that it did not store');
  };
  // A repeat must arrive while the stream still knows its id.
  const inTurn = (): Promise<number> =>
    broker.writeTurns.take(name, mayBeStored ? 'first' : 'last', write);
  return broker.persist(inTurn, lease.signal);
}
