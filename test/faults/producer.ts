import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../support';
import { pick } from './chance';
import type { Customer, Customers } from './customers';

export interface Offer {
  readonly id: string;
  readonly customer: Customer;
  readonly offeredAt: number;
  accepted: boolean;
}

const BATCHES_A_SECOND = 20;
const OPEN_BATCHES = 40;
const ORDERED_PAUSE_MS = 50;
const RETRY_PAUSE_MS = 250;
/**
 * An event that is refused for this long was never accepted, and nothing is promised for it. It is
 * longer than any fault's outage, but 2.10.27 can refuse one id for an hour after a change of leader.
 */
const PATIENCE_MS = 30_000;

/** Publishes as a careful service would: each event has an id, and is offered until it is accepted. */
export class Producer {
  private made = 0;
  private turn = 0;

  constructor(
    private readonly seed: number,
    private readonly apis: Api[],
    private readonly customers: Customers,
  ) {}

  /** Offers `rate` events a second until `enough` says so, and waits for the last answers. */
  async run(offers: Offer[], rate: number, enough: () => boolean): Promise<void> {
    const make = (customer: Customer): Offer => {
      const offer = { id: `e${this.made++}`, customer, offeredAt: Date.now(), accepted: false };
      offers.push(offer);
      return offer;
    };
    const steadily = async (): Promise<void> => {
      const open = new Set<Promise<unknown>>();
      while (!enough()) {
        const batch = Array.from({ length: Math.ceil(rate / BATCHES_A_SECOND) }, () =>
          make(pick(this.seed, `customer ${this.made}`, this.customers.all)),
        );
        const sending: Promise<unknown> = this.publish(batch).then(() => open.delete(sending));
        open.add(sending);
        await sleep(1000 / BATCHES_A_SECOND);
        if (open.size >= OPEN_BATCHES) await Promise.race(open);
      }
      await Promise.all(open);
    };
    // One at a time, so that the order of offers is the order of acceptance.
    const inOrder = async (): Promise<void> => {
      while (!enough()) {
        await this.publish([make(this.customers.ordered)]);
        await sleep(ORDERED_PAUSE_MS);
      }
    };
    await Promise.all([steadily(), inOrder()]);
  }

  private async publish(batch: Offer[]): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let left = batch; Date.now() < deadline; await sleep(RETRY_PAUSE_MS)) {
      const events = left.map(({ id, customer }) =>
        customer.workspace.event({ id, data: { sent_as: id, text: 'x'.repeat(200) } }),
      );
      const api = this.apis[this.turn++ % this.apis.length];
      const answer = await api.post('/v1/events/batch', { events }).catch(() => undefined);
      left.forEach(
        (offer, index) => (offer.accepted = answer?.body?.results?.[index].id === offer.id),
      );
      left = left.filter(({ accepted }) => !accepted);
      if (left.length === 0) return;
    }
  }
}
