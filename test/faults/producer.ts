import { setTimeout as sleep } from 'node:timers/promises';
import { chance, pick } from './chance';
import type { Customer, Customers } from './customers';
import type { WayName } from './scene';
import type { Way } from './ways';

export interface Offer {
  /** It is in the event's data, and is the event's id if `hasId`. */
  readonly name: string;
  readonly hasId: boolean;
  readonly way: WayName;
  readonly customer: Customer;
  readonly offeredAt: number;
  /** Answered with an id, stored in the source's stream, or committed to the outbox. */
  accepted: boolean;
  rolledBack?: boolean;
}

const BATCHES_A_SECOND = 20;
const OPEN_BATCHES = 40;
const ORDERED_PAUSE_MS = 50;
/** Of the events, for each way but REST, which has what is left. */
const SHARE = 0.2;

/** Offers events by every way in at once. */
export class Producer {
  private made = 0;

  constructor(
    private readonly seed: number,
    private readonly ways: Map<WayName, Way>,
    private readonly customers: Customers,
  ) {}

  /** Offers `rate` events a second until `enough` says so, and waits for the last answers. */
  async run(offers: Offer[], rate: number, enough: () => boolean): Promise<void> {
    const make = (way: WayName, customer: Customer): Offer => {
      const name = `e${this.made++}`;
      const hasId = way === 'rest' || chance(this.seed, `id of ${name}`) < 0.3;
      const offer = { name, hasId, way, customer, offeredAt: Date.now(), accepted: false };
      offers.push(offer);
      return offer;
    };
    const steadily = async ([name, way]: [WayName, Way]): Promise<void> => {
      const share = name === 'rest' ? 1 - SHARE * (this.ways.size - 1) : SHARE;
      const length = Math.max(1, Math.round((rate * share) / BATCHES_A_SECOND));
      const open = new Set<Promise<unknown>>();
      while (!enough()) {
        const batch = Array.from({ length }, () =>
          make(name, pick(this.seed, `customer ${this.made}`, this.customers.all)),
        );
        const sending: Promise<unknown> = way.publish(batch).then(() => open.delete(sending));
        open.add(sending);
        await sleep(1000 / BATCHES_A_SECOND);
        if (open.size >= OPEN_BATCHES) await Promise.race(open);
      }
      await Promise.all(open);
    };
    // One at a time, so that the order of offers is the order that is promised.
    const inOrder = async ([name, way]: [WayName, Way]): Promise<void> => {
      while (!enough()) {
        await way.publish([make(name, this.customers.ordered[name])]);
        await sleep(ORDERED_PAUSE_MS);
      }
    };
    await Promise.all([...this.ways].flatMap((entry) => [steadily(entry), inOrder(entry)]));
  }
}
