import type { Log } from '@hookjet/telemetry';
import type { Broker } from './broker';
import { type Lease, type LeasedWork, TimedLease } from './lease';
import { LeaseStore } from './lease-store';

/** How many of `slots` one member should hold. The shares differ by at most one, and add up. */
export function fairShare(slots: number, members: readonly string[], member: string): number {
  const ranked = [...new Set([...members, member])].sort();
  const extra = ranked.indexOf(member) < slots % ranked.length ? 1 : 0;
  return Math.floor(slots / ranked.length) + extra;
}

export interface Role {
  readonly name: string;
  readonly slots: number;
  readonly member: string;
  work(slot: number, lease: Lease): LeasedWork;
  /** Tells the other members to look again now, rather than at their next round. */
  announce(): void;
}

interface Holding {
  readonly lease: TimedLease;
  readonly work: LeasedWork;
  renewedAt: number;
  renewing?: Promise<void>;
  stopping?: Promise<void>;
}

/** A lease outlives two renewals that fail, and a crash is noticed a quarter of its life late. */
const RENEWALS_PER_TTL = 4;
const HURRIED_ROUND_MS = 500;

/** Holds this process's share of one role's slots, and runs the work for each. */
export class LeaseHolder {
  private readonly store: LeaseStore;
  private readonly holdings = new Map<number, Holding>();
  private readonly draining = new Set<Promise<void>>();
  private timer?: NodeJS.Timeout;
  private round?: Promise<void>;
  private roundWanted = false;
  private joined = false;
  private leaving = false;
  private left = false;

  constructor(
    private readonly broker: Broker,
    private readonly log: Log,
    private readonly role: Role,
    private ttl: number,
  ) {
    this.store = new LeaseStore(broker, role.name);
  }

  get size(): number {
    return this.holdings.size;
  }

  lookNow(): void {
    if (this.left) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lookNow(), this.ttl / RENEWALS_PER_TTL);
    // Renewals do not wait for the round, which may be stuck on a broker that is electing a leader.
    for (const [slot, holding] of this.holdings) this.renewIfDue(slot, holding);
    this.roundWanted = true;
    this.round ??= this.runRounds().finally(() => (this.round = undefined));
  }

  async stop(): Promise<void> {
    this.leaving = true;
    await this.round;
    await this.store.leave(this.role.member).catch(() => undefined);
    await Promise.all([...this.holdings].map(([slot, holding]) => this.giveUp(slot, holding)));
    this.left = true;
    clearTimeout(this.timer);
    await Promise.all(this.draining);
  }

  private async runRounds(): Promise<void> {
    while (this.roundWanted && !this.leaving) {
      this.roundWanted = false;
      try {
        await this.rebalance();
      } catch (error) {
        this.broker.noteFailure(error);
        this.hurry();
      }
    }
  }

  private hurry(): void {
    clearTimeout(this.timer);
    if (!this.left) this.timer = setTimeout(() => this.lookNow(), HURRIED_ROUND_MS);
  }

  private async rebalance(): Promise<void> {
    const { slots, member } = this.role;
    const [{ ttl, members, taken }] = await Promise.all([
      this.store.list(),
      this.store.join(member),
    ]);
    this.ttl = ttl;
    if (!this.joined) {
      await this.clearPredecessor(taken);
      this.joined = this.roundWanted = true;
      return this.role.announce();
    }

    const share = fairShare(slots, members, member);
    const kept = [...this.holdings].filter(([, holding]) => !holding.stopping);
    for (const [slot, holding] of kept.slice(share)) void this.giveUp(slot, holding);
    const free = Array.from({ length: slots }, (_, slot) => slot).filter(
      (slot) => !taken.has(slot) && !this.holdings.has(slot),
    );
    const wanted = free.slice(0, Math.max(0, share - kept.length));
    await Promise.all(wanted.map((slot) => this.take(slot)));
    if (free.length > 0 || kept.length < share) this.hurry();
  }

  /** A name is used by one process at a time, so leases under ours were left by a dead one. */
  private async clearPredecessor(taken: ReadonlySet<number>): Promise<void> {
    for (const slot of taken) {
      const found = await this.store.read(slot);
      if (found?.holder === this.role.member) await this.store.release(slot, found.sequence);
    }
  }

  private async take(slot: number): Promise<void> {
    const sentAt = performance.now();
    const sequence = await this.store.write(slot, this.role.member, 0);
    if (sequence === undefined) return;
    const lease = new TimedLease(sequence, this.ttl);
    lease.extend(sequence, sentAt);
    const holding: Holding = { lease, work: this.role.work(slot, lease), renewedAt: sentAt };
    this.holdings.set(slot, holding);
    this.log.debug({ role: this.role.name, slot }, 'took a lease');
    lease.signal.addEventListener('abort', () => {
      if (holding.stopping) return;
      this.log.warn({ role: this.role.name, slot }, 'lost a lease');
      void this.giveUp(slot, holding);
    });
  }

  private renewIfDue(slot: number, holding: Holding): void {
    if (performance.now() - holding.renewedAt < this.ttl / RENEWALS_PER_TTL / 2) return;
    holding.renewing ??= this.renew(slot, holding)
      .catch(() => this.hurry())
      .finally(() => (holding.renewing = undefined));
  }

  private async renew(slot: number, holding: Holding): Promise<void> {
    const { lease } = holding;
    if (!lease.valid()) return;
    const sentAt = performance.now();
    const sequence = await this.store.write(slot, this.role.member, lease.sequence);
    if (sequence !== undefined) {
      holding.renewedAt = sentAt;
      // The work may have dropped things while the lease seemed over, so it cannot come back.
      return lease.valid() ? lease.extend(sequence, sentAt) : void (lease.sequence = sequence);
    }
    // An earlier renewal may have been stored without our hearing of it.
    const found = await this.store.read(slot);
    if (found?.holder !== this.role.member) return lease.end();
    lease.sequence = found.sequence;
    this.hurry();
  }

  private follow(drain: Promise<void> | undefined): void {
    if (!drain) return;
    this.draining.add(drain);
    void drain.then(() => this.draining.delete(drain));
  }

  /** The lease goes on being renewed for as long as the work takes to stop. */
  private giveUp(slot: number, holding: Holding): Promise<void> {
    holding.stopping ??= (async (): Promise<void> => {
      const complain = (error: unknown): void =>
        this.log.error({ err: error, role: this.role.name, slot }, 'work did not stop cleanly');
      await holding.work.stop().catch(complain);
      holding.lease.end();
      this.follow(holding.work.drain?.().catch(complain));
      await holding.renewing;
      // If this fails, the lease simply runs out.
      await this.store.release(slot, holding.lease.sequence).catch(() => undefined);
      this.holdings.delete(slot);
      this.role.announce();
    })();
    return holding.stopping;
  }
}
