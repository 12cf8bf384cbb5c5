import { Outage } from '@hookjet/errors';
import type { Broker } from './broker';
import { BrokerUnavailable, ignoring, JetStreamCode } from './errors';
import type { Lease } from './lease';

const REMOVED_AT_ONCE = 16;

interface NamesPage {
  readonly total: number;
  readonly consumers: string[] | null;
  readonly error?: { description: string };
}

/** The client's own list leaves out a consumer that has no leader, though it still blocks others. */
async function namesOfConsumers(broker: Broker, stream: string): Promise<string[]> {
  const names: string[] = [];
  for (;;) {
    const request = Buffer.from(JSON.stringify({ offset: names.length }));
    const reply = await broker.request(`$JS.API.CONSUMER.NAMES.${stream}`, request);
    const { total, consumers, error } = JSON.parse(reply.toString()) as NamesPage;
    if (error) throw new BrokerUnavailable('away', error.description);
    names.push(...(consumers ?? []));
    if (!consumers?.length || names.length >= total) return names;
  }
}

/** Removes the consumers that this lease or an earlier one made. Their unacked messages stay. */
export async function removeConsumers(
  broker: Broker,
  { stream, prefix }: { readonly stream: string; readonly prefix: string },
  lease: Lease,
): Promise<void> {
  const names = (await namesOfConsumers(broker, stream)).filter((name) => name.startsWith(prefix));
  const remove = (name: string): Promise<unknown> =>
    broker.manager.consumers.delete(stream, name).catch(ignoring(JetStreamCode.consumerNotFound));
  while (names.length > 0) {
    if (!lease.valid()) throw new Outage('the lease has run out');
    await Promise.all(names.splice(0, REMOVED_AT_ONCE).map(remove));
  }
}
