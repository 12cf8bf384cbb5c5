import type { WaitingMessage, WorkScan } from '@hookjet/broker';
import type { WaitingEndpoint } from '@hookjet/delivery-log';
import { kindOf } from '@hookjet/errors';
import { decodePack, type DeliveryKey, type EndpointUid, type Stamp } from '@hookjet/records';
import type { Backlog } from './audit-plan';
import { BloomFilter } from './bloom-filter';

/** The deliveries, older than `before`, that the streams have been seen to hold. */
export class Sightings {
  private readonly seen: BloomFilter;
  private readonly wanted: Set<EndpointUid>;
  /** A message that only a later release can read may hold any delivery to these. */
  private readonly unknown = new Set<EndpointUid>();

  constructor(
    private readonly scan: WorkScan,
    private readonly endpoints: readonly Backlog[],
    private readonly before: Stamp,
  ) {
    this.seen = new BloomFilter(endpoints.reduce((sum, each) => sum + each.deliveries, 0));
    this.wanted = new Set(endpoints.map(({ endpoint }) => endpoint));
  }

  /** Reads what has been stored for these endpoints since the last look. */
  async look(endpoints: readonly WaitingEndpoint[]): Promise<void> {
    for await (const message of this.scan.messagesFor(endpoints)) {
      for (const { endpoint, stamp } of this.deliveriesIn(message)) {
        if (stamp < this.before && this.wanted.has(endpoint)) this.seen.add(stamp + endpoint);
      }
    }
  }

  lacks(endpoint: EndpointUid, stamp: Stamp): boolean {
    return !this.unknown.has(endpoint) && !this.seen.mayHave(stamp + endpoint);
  }

  /** A damaged message will be set aside, so it holds none. */
  private deliveriesIn({ data, owner }: WaitingMessage): DeliveryKey[] {
    try {
      return decodePack(data).deliveries.map(({ delivery }) => delivery);
    } catch (error) {
      if (kindOf(error) === 'bad_data') return [];
      for (const { workspace, endpoint } of this.endpoints) {
        const mayBeOwner =
          (owner.workspace ?? workspace) === workspace && (owner.endpoint ?? endpoint) === endpoint;
        if (mayBeOwner) this.unknown.add(endpoint);
      }
      return [];
    }
  }
}
