import { Outage } from '@hookjet/errors';
import { newStamp } from '@hookjet/records';
import { headers, type MsgHdrs } from 'nats';
import type { Broker } from './broker';
import type { Lease } from './lease';

/**
 * Stores work for a lease's holder, waiting out any outage, and resolves to its sequence. In a
 * cluster it carries an id, so that a repeat after a lost answer is not stored, and sent, twice.
 */
export function publishWork(
  broker: Broker,
  subject: string,
  frame: Buffer,
  lease: Lease,
): Promise<number> {
  let identity: MsgHdrs | undefined;
  if (broker.clustered) (identity = headers()).set('Nats-Msg-Id', newStamp());
  return broker.persist(async () => {
    if (!lease.valid()) throw new Outage('the lease has run out');
    const { seq } = await broker.publish(subject, frame, identity);
    if (seq > 0) return seq;
    // "Duplicate" at sequence 0 may mean that nothing is stored, and the id would say so for ever.
    identity = undefined;
    throw new Outage('NATS could not say whether it has a message');
  }, lease.signal);
}
