import type { Connection, FactStream } from '@hookjet/broker';
import { type Clock, sleep } from '@hookjet/clock';
import { type DeliveryUpdate, encodeFact, type EndpointUpdate } from '@hookjet/records';

interface Batch {
  readonly deliveries: DeliveryUpdate[];
  readonly endpoints: EndpointUpdate[];
  readonly stored: Promise<void>;
}

/** No request waits for a fact, and each message costs the broker a flush, so many share one. */
const GATHER_MS = 25;
/** A trickle gathers for longer. A flood does not, since its deliveries stay in memory meanwhile. */
const TRICKLE = { fewerThan: 200, everyMs: 100 };
const UPDATES_PER_MESSAGE = 500;

/** The end of a gathering. Partitions share it, so that their messages leave in one write. */
export class GatherTimer {
  private end?: Promise<void>;

  constructor(private readonly clock: Clock) {}

  next(): Promise<void> {
    return (this.end ??= sleep(this.clock, GATHER_MS).then(() => (this.end = undefined)));
  }
}

/** Writes a partition's facts in order, in batches. Its promises wait out any outage of the broker. */
export class FactWriter {
  private gathering?: Batch;
  private latest: Promise<void> = Promise.resolve();
  private lastBatchAt = -Infinity;

  constructor(
    private readonly stream: FactStream,
    private readonly connection: Connection,
    private readonly clock: Clock,
    private readonly timer: GatherTimer,
  ) {}

  record(update: DeliveryUpdate): Promise<void> {
    const batch = this.gather();
    batch.deliveries.push(update);
    return batch.stored;
  }

  recordEndpoint(update: EndpointUpdate): Promise<void> {
    const batch = this.gather();
    batch.endpoints.push(update);
    return batch.stored;
  }

  /** Resolves once everything recorded so far is stored. */
  flushed(): Promise<void> {
    return this.latest;
  }

  private gather(): Batch {
    if (this.gathering) return this.gathering;
    const { clock } = this;
    const deliveries: DeliveryUpdate[] = [];
    const endpoints: EndpointUpdate[] = [];
    const stored = Promise.all([this.latest, this.whileGathering(deliveries)]).then(() => {
      this.gathering = undefined;
      this.lastBatchAt = clock.monotonic();
      return this.store(deliveries, endpoints);
    });
    // It fails only when the process is stopping, and not every caller waits to hear that.
    this.latest = stored.catch(() => undefined);
    return (this.gathering = { deliveries, endpoints, stored });
  }

  private async whileGathering(deliveries: readonly DeliveryUpdate[]): Promise<void> {
    do await this.timer.next();
    while (
      deliveries.length < TRICKLE.fewerThan &&
      this.clock.monotonic() - this.lastBatchAt < TRICKLE.everyMs
    );
  }

  private async store(deliveries: DeliveryUpdate[], endpoints: EndpointUpdate[]): Promise<void> {
    if (deliveries.length <= UPDATES_PER_MESSAGE) {
      const frame = encodeFact({ kind: 'updates', deliveries, endpoints });
      if (frame.length <= this.connection.maxMessageBytes || deliveries.length <= 1) {
        return this.stream.add(frame);
      }
    }
    await this.store(deliveries.slice(0, deliveries.length >> 1), []);
    await this.store(deliveries.slice(deliveries.length >> 1), endpoints);
  }
}
