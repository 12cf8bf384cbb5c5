import type { StateTable } from '@hookjet/broker';
import type { EndpointSnapshot } from '@hookjet/directory';
import { endOfHold, type Hold } from '@hookjet/policy';
import type { EndpointUid } from '@hookjet/records';

/** An ended hold stays until an attempt shows that the receiver is ready, or for this long. */
const KEPT_FOR_MS = 60_000;

/** The endpoints that have asked, by `Retry-After`, to be sent nothing for a while. */
export class HoldBook {
  private holds = new Map<EndpointUid, Hold>();

  constructor(private readonly table: StateTable<Hold>) {}

  async load(): Promise<void> {
    const stored = [...(await this.table.load())];
    this.holds = new Map(stored.map(([uid, hold]) => [Number(uid) as EndpointUid, hold]));
  }

  of(endpoint: EndpointSnapshot): Hold | undefined {
    return this.holds.get(endpoint.uid);
  }

  /** 0 if it has none. A time in the past means that no attempt has been answered since. */
  endOf(endpoint: EndpointSnapshot): number {
    return endOfHold(this.of(endpoint), endpoint);
  }

  set(uid: EndpointUid, hold: Hold | undefined): Promise<void> {
    if (hold) this.holds.set(uid, hold);
    else this.holds.delete(uid);
    return hold ? this.table.put(String(uid), hold) : this.table.delete(String(uid));
  }

  prune(now: number): void {
    for (const [uid, { until }] of this.holds) {
      // It fails only with the lease, and the next owner prunes it.
      if (now - until > KEPT_FOR_MS) this.set(uid, undefined).catch(() => undefined);
    }
  }
}
