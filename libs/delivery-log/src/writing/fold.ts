import type {
  Decision,
  DeliveryKey,
  DeliveryUpdate,
  EndpointUpdate,
  Fact,
  PendingDelivery,
  SetAside,
} from '@hookjet/records';
import { absorb, type DeliveryRow, rowOfPending, rowOfUpdate } from '../tables/delivery-row';

export const keyOf = ({ stamp, endpoint }: DeliveryKey): string => stamp + endpoint;

/** What a batch of facts changes, with each delivery and event in it once. */
export class Fold {
  readonly deliveries = new Map<string, DeliveryRow>();
  readonly events = new Map<string, Decision>();
  readonly packed: PendingDelivery[] = [];
  readonly endpointUpdates: EndpointUpdate[] = [];
  readonly setAside: SetAside[] = [];
  /** What the provider has not yet been told of. */
  readonly newlyDead: DeliveryUpdate[] = [];
  readonly newEndpointUpdates: EndpointUpdate[] = [];

  /** News of a delivery that is `buffered` from an earlier batch is folded into it there. */
  constructor(private readonly buffered?: ReadonlyMap<string, DeliveryRow>) {}

  /** `time` is when the fact was stored. */
  add(fact: Fact, replayed: boolean, time: number): void {
    if (fact.kind === 'pack') {
      for (const decision of fact.decisions) this.addEvent(decision);
      for (const pending of fact.deliveries) {
        this.packed.push(pending);
        this.addDelivery(rowOfPending(pending, time));
      }
    } else if (fact.kind === 'updates') {
      for (const update of fact.deliveries) {
        this.addDelivery(rowOfUpdate(update, time));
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
      old?.outcome === 'set_aside' && ['routed', 'erased'].includes(decision.outcome);
    if (!old || old.outcome === 'held' || wasRetried)
      this.events.set(decision.acceptance, decision);
  }

  private addDelivery(row: DeliveryRow): void {
    const key = keyOf(row.delivery);
    const old = this.buffered?.get(key) ?? this.deliveries.get(key);
    if (old) absorb(old, row);
    else this.deliveries.set(key, row);
  }
}
