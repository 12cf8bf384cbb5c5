import type { EndpointUid, PendingDelivery, Progress, Stamp } from '@hookjet/records';

/** Some seconds' worth at full speed. By then the log knows of an attempt, open or ended. */
const KEPT = 32_768;

/**
 * A manual retry gets its number from the log, which hears of an attempt a moment late. These are
 * the attempts that began last, in a ring, so that noting one allocates nothing.
 */
export class RecentAttempts {
  private readonly stamps = new Array<Stamp>(KEPT);
  private readonly endpoints = new Array<EndpointUid>(KEPT);
  private readonly numbers = new Uint32Array(KEPT);
  private next = 0;

  add({ delivery, progress }: PendingDelivery): void {
    this.stamps[this.next] = delivery.stamp;
    this.endpoints[this.next] = delivery.endpoint;
    this.numbers[this.next] = progress.attempt;
    this.next = (this.next + 1) % KEPT;
  }

  /** Its progress, with a number that none of its delivery's attempts has had. */
  renumbered(pending: PendingDelivery): Progress {
    const { stamp, endpoint } = pending.delivery;
    let { attempt } = pending.progress;
    for (let index = 0; index < KEPT; index++) {
      if (this.endpoints[index] === endpoint && this.stamps[index] === stamp) {
        attempt = Math.max(attempt, (this.numbers[index] ?? 0) + 1);
      }
    }
    return { ...pending.progress, attempt };
  }
}
