import {
  type AcceptedEvent,
  type Decision,
  type DeliveryKey,
  type DeliveryUpdate,
  type EndpointUpdate,
  type Fact,
  type KeptBody,
  type PendingDelivery,
  type SetAside,
  type Stamp,
  timeOf,
} from '@hookjet/records';
import { absorb, type DeliveryRow, rowOfPending, rowOfUpdate } from '../tables/delivery-row';
import { FailureRuns } from './failure-runs';

export const keyOf = ({ stamp, endpoint }: DeliveryKey): string => stamp + endpoint;

const isWhole = (pending: PendingDelivery<KeptBody>): pending is PendingDelivery =>
  typeof pending.body !== 'string';

/** What a batch of facts and events changes, with each delivery and event in it once. */
export class Fold {
  readonly deliveries = new Map<string, DeliveryRow>();
  readonly events = new Map<string, Decision>();
  readonly contents = new Map<string, AcceptedEvent>();
  readonly packed: PendingDelivery<KeptBody>[] = [];
  readonly endpointUpdates: EndpointUpdate[] = [];
  readonly setAside: SetAside[] = [];
  readonly failures = new FailureRuns();
  /** What the provider has not yet been told of. */
  readonly newlyDead: DeliveryUpdate[] = [];
  readonly newEndpointUpdates: EndpointUpdate[] = [];

  /** News of a delivery that is `buffered` from an earlier batch is folded into it there. */
  constructor(private readonly buffered?: ReadonlyMap<string, DeliveryRow>) {}

  /** The packed deliveries that came with their whole body. */
  get whole(): PendingDelivery[] {
    return this.packed.filter(isWhole);
  }

  /** Of its deliveries and decisions. */
  get oldestTime(): number {
    let oldest: Stamp | undefined;
    for (const { delivery } of [...this.deliveries.values(), ...this.whole]) {
      if (!oldest || delivery.stamp < oldest) oldest = delivery.stamp;
    }
    for (const { acceptance } of this.events.values()) {
      if (!oldest || acceptance < oldest) oldest = acceptance;
    }
    return oldest ? timeOf(oldest) : Infinity;
  }

  /** One that was set aside comes twice, and the first is as it was published. */
  addContent(event: AcceptedEvent): void {
    const { acceptance } = event.head;
    if (!this.contents.has(acceptance)) this.contents.set(acceptance, event);
  }

  /** `time` is when the fact was stored. */
  add(fact: Fact, replayed: boolean, time: number): void {
    if (fact.kind === 'pack') {
      for (const decision of fact.decisions) this.addEvent(decision);
      for (const pending of fact.deliveries) {
        this.packed.push(pending);
        this.addDelivery(rowOfPending(pending, time), replayed);
      }
    } else if (fact.kind === 'updates') {
      for (const update of fact.deliveries) {
        this.addDelivery(rowOfUpdate(update, time), replayed);
        this.failures.add(update, time);
        if (update.state === 'dead' && !replayed) this.newlyDead.push(update);
      }
      for (const update of fact.endpoints) {
        this.endpointUpdates.push(update);
        if (!replayed) this.newEndpointUpdates.push(update);
      }
    } else {
      this.setAside.push(fact);
    }
  }

  addEvent(decision: Decision): void {
    const old = this.events.get(decision.acceptance);
    const wasRetried =
      old?.outcome === 'set_aside' && !['held', 'set_aside'].includes(decision.outcome);
    if (!old || old.outcome === 'held' || wasRetried)
      this.events.set(decision.acceptance, decision);
  }

  private addDelivery(row: DeliveryRow, replayed: boolean): void {
    if (replayed) row.replayed = true;
    const key = keyOf(row.delivery);
    const old = this.buffered?.get(key) ?? this.deliveries.get(key);
    if (old) absorb(old, row);
    else this.deliveries.set(key, row);
  }
}
