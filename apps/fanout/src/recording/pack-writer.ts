import type { PartitionStreams } from '@hookjet/broker';
import {
  type Decision,
  encodeEventsRecord,
  encodePack,
  hasWork,
  type Pack,
  type PendingDelivery,
} from '@hookjet/records';
import type { FanoutMetrics } from '../fanout-metrics';
import type { Unrouted } from '../routing/router';

/** Large enough to make the round trip cheap, small enough that a crash repeats little. */
const PACK_ITEMS = 500;
const PACK_BYTES = 512 * 1024;

/** Gathers deliveries and decisions into packs, and sends them in order. */
export class PackWriter {
  private deliveries: PendingDelivery[] = [];
  private decisions: Decision[] = [];
  private unrouted: Unrouted[] = [];
  private bytes = 0;

  constructor(
    private readonly streams: Pick<
      PartitionStreams,
      'events' | 'dispatch' | 'setAside' | 'connection'
    >,
    private readonly settings: { readonly sharedRevision: number },
    private readonly metrics: FanoutMetrics,
  ) {}

  get isFull(): boolean {
    const bytes = Math.min(PACK_BYTES, this.streams.connection.modestBytes);
    return this.deliveries.length + this.decisions.length >= PACK_ITEMS || this.bytes >= bytes;
  }

  add(item: PendingDelivery | Decision | Unrouted): void {
    if ('error' in item) {
      this.unrouted.push(item);
      this.bytes += item.event.data.length;
      return;
    }
    if ('outcome' in item) {
      this.decisions.push(item);
      return;
    }
    if (item.body !== this.deliveries.at(-1)?.body) this.bytes += item.body.length;
    this.deliveries.push(item);
  }

  async flush(): Promise<void> {
    const { deliveries, decisions, unrouted } = this;
    this.discard();
    for (const each of unrouted) await this.setAside(each);
    if (deliveries.length + decisions.length === 0) return;
    const { sharedRevision } = this.settings;
    await this.send({ kind: 'pack', sharedRevision, decisions, deliveries });
  }

  discard(): void {
    this.deliveries = [];
    this.decisions = [];
    this.unrouted = [];
    this.bytes = 0;
  }

  private setAside({ event, sequence, error }: Unrouted): Promise<void> {
    const { events, setAside } = this.streams;
    const data = encodeEventsRecord({ kind: 'events', events: [event] });
    return setAside.add({ stream: events.name, sequence, data }, error);
  }

  private async send(pack: Pack): Promise<void> {
    const { dispatch, connection } = this.streams;
    const frame = encodePack(pack);
    if (frame.length > connection.maxMessageBytes) {
      for (const part of smaller(pack)) await this.send(part);
      return;
    }
    await dispatch.add(frame, hasWork(pack));
    this.metrics.count(pack);
  }
}

/** One delivery always fits. A lone decision that does not loses its lists, which only explain it. */
function smaller(pack: Pack): Pack[] {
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
