import { Outage } from '@hookjet/errors';
import { newStamp } from '@hookjet/records';
import { headers, type MsgHdrs } from 'nats';
import type { Broker } from './broker';
import { BrokerUnavailable } from './errors';
import type { Stream } from './namespace';
import type { Lease } from './lease';

function newIdentity(): MsgHdrs {
  const identity = headers();
  identity.set('Nats-Msg-Id', newStamp());
  return identity;
}

/**
 * Stores work for a lease's holder, waiting out any outage, and resolves to its sequence. It
 * carries an id, so that a repeat after a late or lost answer is not stored, and sent, twice.
 */
export function publishWork(
  broker: Broker,
  { name, subject }: Stream,
  frame: Buffer,
  lease: Lease,
): Promise<number> {
  let identity: MsgHdrs | undefined = newIdentity();
  let mayBeStored = false;
  const write = async (): Promise<number> => {
    if (!lease.valid()) throw new Outage('the lease has run out');
    const { seq } = await broker.publish(subject, frame, identity).catch((error: unknown) => {
      mayBeStored ||= error instanceof BrokerUnavailable && !error.certain;
      throw error;
    });
    if (seq > 0) return seq;
    // "Duplicate" at sequence 0 may mean that nothing is stored, and the id would say so for ever.
    identity = undefined;
    throw new Outage('NATS could not say whether it has a message');
  };
  // A repeat must arrive while the stream still knows its id.
  const inTurn = (): Promise<number> =>
    broker.writeTurns.take(name, mayBeStored ? 'first' : 'last', write);
  return broker.persist(inTurn, lease.signal);
}
