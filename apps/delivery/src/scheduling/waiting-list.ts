import type { UnackedDelivery } from '../intake/unacked-delivery';

type Test = (pending: UnackedDelivery) => boolean;

/** Deliveries that wait in memory, first come first served. */
export class WaitingList {
  private items: UnackedDelivery[] = [];
  bytes = 0;

  get length(): number {
    return this.items.length;
  }

  get first(): UnackedDelivery | undefined {
    return this.items[0];
  }

  /** Whether any came in a pack. */
  get hasNew(): boolean {
    return this.items.some(({ isQueued }) => !isQueued);
  }

  [Symbol.iterator](): Iterator<UnackedDelivery> {
    return this.items.values();
  }

  push(pending: UnackedDelivery): void {
    this.items.push(pending);
    this.bytes += pending.body.length;
  }

  /** Goes ahead of all but those that pass `staysAhead`. */
  putFirst(pending: UnackedDelivery, staysAhead: Test = () => false): void {
    this.items.splice(this.items.findLastIndex(staysAhead) + 1, 0, pending);
    this.bytes += pending.body.length;
  }

  shift(): void {
    this.bytes -= this.items.shift()?.body.length ?? 0;
  }

  find(test: Test): UnackedDelivery | undefined {
    return this.items.find(test);
  }

  /** Takes out those that pass `test`, in order. */
  extract(test: Test): UnackedDelivery[] {
    const taken = this.items.filter(test);
    this.items = this.items.filter((pending) => !test(pending));
    for (const { body } of taken) this.bytes -= body.length;
    return taken;
  }
}
