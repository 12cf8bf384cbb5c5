import type { Lease } from '@hookjet/broker';
import { sleep } from '@hookjet/clock';
import { Outage } from '@hookjet/errors';
import type { FakeBroker } from './broker';
import type { ProcessClock } from './clock';

const RETRY_MS = 250;

/** One process's connection to the fake broker. Requests can overtake each other. */
export class Link {
  constructor(
    readonly broker: FakeBroker,
    readonly clock: ProcessClock,
  ) {}

  /** If its process dies meanwhile, a request may or may not be carried out. */
  request<Result>(action: () => Result, extraMs = 0): Promise<Result> {
    const { broker, clock } = this;
    if (!broker.isUp) return Promise.reject(new Outage('NATS is away'));
    return new Promise((resolve) =>
      broker.timeline.after(broker.latency() + extraMs, () => {
        if (clock.isDead && broker.random.chance(0.5)) return;
        const result = action();
        clock.after(broker.latency(), () => resolve(result));
      }),
    );
  }

  /** Waits out an outage, for as long as the lease lasts. */
  async persist<Result>(
    lease: Lease | undefined,
    action: () => Result,
    extraMs = 0,
  ): Promise<Result> {
    while (!this.broker.isUp || lease?.valid() === false) {
      if (lease?.signal.aborted) throw new Outage('the lease has ended');
      await sleep(this.clock, RETRY_MS);
    }
    return this.request(action, extraMs);
  }

  onReconnect(listener: () => void): () => void {
    let isWanted = true;
    const reconnect = () => this.clock.after(this.broker.latency(), () => isWanted && listener());
    this.broker.reconnects.add(reconnect);
    return () => {
      isWanted = false;
      this.broker.reconnects.delete(reconnect);
    };
  }
}
