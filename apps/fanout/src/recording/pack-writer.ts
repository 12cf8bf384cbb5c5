import type { PartitionStreams } from '@hookjet/broker';
import {
  type Decision,
  encodeEventsRecord,
  encodeFact,
  encodePackToSend,
  hasWork,
  type Pack,
  SHARED,
  sizeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import type { FanoutMetrics } from '../fanout-metrics';
import type { FanoutLimits } from '../ports';
import type { Item, RoutedDelivery, Unrouted } from '../routing/steps';
import type { Placement } from './placement';

/** Large enough to make the round trip cheap. One body may be larger, and is still stored once. */
const PACK_BYTES = 512 * 1024;

interface RoutedPack extends Pack {
  readonly deliveries: readonly RoutedDelivery[];
}

interface Dependencies {
  readonly limits: FanoutLimits;
  readonly settings: { readonly sharedRevision: number };
  readonly metrics: FanoutMetrics;
  readonly placement: Placement;
}

/** Gathers deliveries and decisions into a pack for one subject, and sends the packs in order. */
export class PackWriter {
  private deliveries: RoutedDelivery[] = [];
  private decisions: Decision[] = [];
  private unrouted: Unrouted[] = [];
  private bytes = 0;
  private eventsThrough = 0;
  private subject = SHARED;

  constructor(
    private readonly streams: Pick<
      PartitionStreams,
      'events' | 'dispatch' | 'setAside' | 'connection'
    >,
    private readonly uses: Dependencies,
  ) {}

  get isEmpty(): boolean {
    return this.items === 0;
  }

  hasRoomFor(item: Item, subject: WorkspaceUid): boolean {
    if (this.isEmpty) return true;
    if (subject !== this.subject || this.items >= this.uses.limits.packItems) return false;
    const limit = Math.min(PACK_BYTES, this.streams.connection.modestBytes);
    return this.bytes < limit || this.bytesOf(item) === 0;
  }

  /** What it adds to the pack, whose deliveries share their bodies. */
  bytesOf(item: Item): number {
    if ('error' in item) return item.event.data.length;
    if ('outcome' in item) return 0;
    const { body, delivery } = item;
    // An event has few bodies that many share, but its endpoints may take them in any order.
    for (let at = this.deliveries.length - 1; ; at--) {
      const before = this.deliveries[at];
      if (before?.body === body) return 0;
      if (before?.delivery.stamp !== delivery.stamp) return body.length;
    }
  }

  /** `sequence` is its event's in EVENTS. */
  add(item: Item, subject: WorkspaceUid, sequence: number): void {
    this.eventsThrough = Math.max(this.eventsThrough, sequence);
    this.subject = subject;
    this.bytes += this.bytesOf(item);
    if ('error' in item) this.unrouted.push(item);
    else if ('outcome' in item) this.decisions.push(item);
    else this.deliveries.push(item);
  }

  async flush(): Promise<void> {
    const { deliveries, decisions, unrouted, eventsThrough } = this;
    this.deliveries = [];
    this.decisions = [];
    this.unrouted = [];
    this.bytes = this.eventsThrough = 0;
    for (const each of unrouted) await this.setAside(each);
    if (deliveries.length + decisions.length === 0) return;
    const { sharedRevision } = this.uses.settings;
    await this.send({ kind: 'pack', sharedRevision, decisions, deliveries, eventsThrough });
  }

  private get items(): number {
    return this.deliveries.length + this.decisions.length + this.unrouted.length;
  }

  private setAside({ event, sequence, error }: Unrouted): Promise<void> {
    const { events, setAside } = this.streams;
    const data = encodeEventsRecord({ kind: 'events', events: [event] });
    return setAside.add({ stream: events.name, sequence, data }, error);
  }

  private async send(pack: RoutedPack): Promise<void> {
    const { dispatch, connection } = this.streams;
    const work = hasWork(pack)
      ? encodePackToSend({ ...pack, decisions: [], eventsThrough: undefined })
      : undefined;
    const fact = factOf(pack);
    const workBytes = sizeOf(work ?? []);
    if (Math.max(workBytes, fact.length) > connection.maxMessageBytes) {
      for (const part of smaller(pack)) await this.send(part);
      return;
    }
    await dispatch.add({ work, fact }, this.subject);
    if (work) this.uses.placement.notePack(this.subject, workBytes);
    this.uses.metrics.count(pack);
  }
}

function factOf(pack: RoutedPack): Buffer {
  const deliveries = pack.deliveries.map((routed) => ({ ...routed, body: routed.kept }));
  return encodeFact({ ...pack, deliveries });
}

/** One delivery always fits. A lone decision that does not loses its lists, which only explain it. */
function smaller(pack: RoutedPack): RoutedPack[] {
  const { deliveries, decisions } = pack;
  const [decision] = decisions;
  if (decision && deliveries.length + decisions.length === 1) {
    return [{ ...pack, decisions: [{ ...decision, recipients: undefined, filtered: undefined }] }];
  }
  const half = (deliveries.length + decisions.length) >> 1;
  const decisionsInFirst = Math.max(0, half - deliveries.length);
  return [
    {
      ...pack,
      deliveries: deliveries.slice(0, half),
      decisions: decisions.slice(0, decisionsInFirst),
    },
    { ...pack, deliveries: deliveries.slice(half), decisions: decisions.slice(decisionsInFirst) },
  ];
}
