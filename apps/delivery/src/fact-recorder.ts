import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, FactLog } from '@hookjet/broker';
import { type DeliveryUpdate, encodeFact, type EndpointUpdate } from '@hookjet/records';
import { Injectable } from '@nestjs/common';

interface Batch {
  readonly deliveries: DeliveryUpdate[];
  readonly endpoints: EndpointUpdate[];
  readonly stored: Promise<void>;
}

/** No request waits for a fact, so a short wait costs nothing and makes one message of many. */
const LINGER_MS = 25;
const UPDATES_PER_MESSAGE = 500;

/** Writes facts in order, in batches. Its promises wait out any outage of the broker. */
@Injectable()
export class FactRecorder {
  private gathering?: Batch;
  private latest: Promise<void> = Promise.resolve();

  constructor(
    private readonly broker: Broker,
    private readonly log: FactLog,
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
    const deliveries: DeliveryUpdate[] = [];
    const endpoints: EndpointUpdate[] = [];
    const stored = Promise.all([this.latest, sleep(LINGER_MS)]).then(() => {
      this.gathering = undefined;
      return this.store(deliveries, endpoints);
    });
    // It fails only when the process is stopping, and not every caller waits to hear that.
    this.latest = stored.catch(() => undefined);
    return (this.gathering = { deliveries, endpoints, stored });
  }

  private async store(deliveries: DeliveryUpdate[], endpoints: EndpointUpdate[]): Promise<void> {
    if (deliveries.length <= UPDATES_PER_MESSAGE) {
      const frame = encodeFact({ kind: 'updates', deliveries, endpoints });
      if (frame.length <= this.broker.maxMessageBytes || deliveries.length <= 1) {
        return this.log.record(frame, this.broker.closed);
      }
    }
    await this.store(deliveries.slice(0, deliveries.length >> 1), []);
    await this.store(deliveries.slice(deliveries.length >> 1), endpoints);
  }
}
