import type { EndpointUid, PendingDelivery, Stamp } from '@hookjet/records';

/** Some seconds' worth at full speed. By then the log knows, and the API refuses a retry. */
const KEPT = 32_768;

/** The deliveries that succeeded last, in a ring, so that noting one allocates nothing. */
export class RecentSuccesses {
  private readonly stamps = new Array<Stamp>(KEPT);
  private readonly endpoints = new Array<EndpointUid>(KEPT);
  private count = 0;
  /** One that waits is asked about often, and each time only the newer ones are searched. */
  private readonly searched = new WeakMap<PendingDelivery, number>();

  add({ delivery }: PendingDelivery): void {
    const index = this.count++ % KEPT;
    this.stamps[index] = delivery.stamp;
    this.endpoints[index] = delivery.endpoint;
  }

  has(pending: PendingDelivery): boolean {
    const { stamp, endpoint } = pending.delivery;
    const from = Math.max(this.searched.get(pending) ?? 0, this.count - KEPT);
    for (let number = from; number < this.count; number++) {
      const index = number % KEPT;
      if (this.endpoints[index] === endpoint && this.stamps[index] === stamp) return true;
    }
    this.searched.set(pending, this.count);
    return false;
  }
}
