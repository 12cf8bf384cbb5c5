import type { Lease, LeasedWork } from '@hookjet/broker';
import type { Link } from './link';

const TTL_MS = 10_000;

interface Owned {
  readonly slot: Slot;
  readonly ending: AbortController;
  work: LeasedWork;
  validUntil: number;
  stopping?: Promise<void>;
}

interface Slot {
  readonly number: number;
  owned?: Owned;
  expiresAt: number;
}

/** One role's leases, as the broker has them. */
export class LeaseBucket {
  readonly slots: Slot[];
  /** With when each is forgotten. */
  readonly members = new Map<LeaseMember, number>();
  epochs = 0;

  constructor(slots: number) {
    this.slots = Array.from({ length: slots }, (_, number) => ({ number, expiresAt: 0 }));
  }

  announce(): void {
    for (const member of this.members.keys()) member.lookSoon();
  }
}

/** One process's share of a role's leases. It keeps to what the real `LeaseHolder` promises. */
export class LeaseMember {
  private readonly owned = new Set<Owned>();
  private readonly drains: Promise<void>[] = [];
  private isLeaving = false;

  constructor(
    private readonly bucket: LeaseBucket,
    private readonly link: Link,
    private readonly take: (slot: number, lease: Lease) => LeasedWork,
  ) {
    this.tick();
    bucket.announce();
  }

  owns(number: number): boolean {
    const now = this.link.clock.now();
    return [...this.owned].some(
      ({ slot, validUntil }) => slot.number === number && now < validUntil,
    );
  }

  lookSoon(): void {
    this.link.clock.after(this.link.broker.random.between(2, 20), () => this.look());
  }

  async stop(): Promise<void> {
    this.isLeaving = true;
    this.bucket.members.delete(this);
    await Promise.all([...this.owned].map((owned) => this.giveUp(owned)));
    await Promise.all(this.drains);
  }

  private tick(): void {
    this.look();
    this.link.clock.after(TTL_MS / 4, () => this.tick());
  }

  private look(): void {
    const { members, slots } = this.bucket;
    const now = this.link.clock.now();
    for (const owned of this.owned) {
      if (now >= owned.validUntil) this.lose(owned);
      else if (this.link.broker.isUp) this.renew(owned, now);
    }
    if (this.isLeaving || !this.link.broker.isUp) return;
    members.set(this, now + TTL_MS);
    for (const [member, until] of members) if (until <= now) members.delete(member);
    // The newest member comes first, so that each start causes a rebalance.
    const rank = [...members.keys()].reverse().indexOf(this);
    const share = Math.floor(slots.length / members.size) + +(rank < slots.length % members.size);
    const kept = [...this.owned].filter(({ stopping }) => !stopping);
    for (const owned of kept.slice(share)) void this.giveUp(owned);
    const isMine = (slot: Slot) => [...this.owned].some((owned) => owned.slot === slot);
    const free = slots.filter((slot) => slot.expiresAt <= now && !isMine(slot));
    for (const slot of free.slice(0, Math.max(0, share - kept.length))) this.acquire(slot, now);
  }

  private acquire(slot: Slot, now: number): void {
    const ending = new AbortController();
    const owned: Owned = { slot, ending, work: undefined, validUntil: 0 };
    slot.owned = owned;
    this.owned.add(owned);
    this.renew(owned, now);
    const valid = () => this.link.clock.now() < owned.validUntil;
    const lease = { epoch: ++this.bucket.epochs, signal: ending.signal, valid };
    owned.work = this.take(slot.number, lease);
  }

  private renew(owned: Owned, now: number): void {
    owned.validUntil = now + 0.9 * TTL_MS;
    owned.slot.expiresAt = now + TTL_MS;
  }

  private lose(owned: Owned): void {
    owned.validUntil = 0;
    owned.ending.abort();
    void this.giveUp(owned);
  }

  private giveUp(owned: Owned): Promise<void> {
    return (owned.stopping ??= owned.work.stop().then(() => {
      owned.validUntil = 0;
      owned.ending.abort();
      this.drains.push(owned.work.drain?.());
      this.owned.delete(owned);
      if (this.link.broker.isUp && owned.slot.owned === owned) owned.slot.expiresAt = 0;
      this.bucket.announce();
    }));
  }
}
