import type { Clock } from '@hookjet/clock';

/** The new deliveries that came in during one tick. */
export interface Cohort {
  readonly bornAt: number;
  size: number;
  isNew: boolean;
}

/** Enough to keep the process busy. More would only open more sockets, each with a TLS handshake. */
const NEW_DELIVERIES = 256;
const MAX_DELIVERIES = 30_000;
const MAX_BYTES = 128 * 1024 * 1024;
const TICK_MS = 10;
/** Above this share of time at work, an unfinished delivery is waiting for us, not its endpoint. */
const BUSY = 0.8;
const NEW_WHILE_BUSY_MS = 1000;

/**
 * Decides when the process can open another pack. New deliveries count against a small window, and
 * leave it once it is clear that they wait for a slow endpoint, so that they delay nobody else.
 */
export class Capacity {
  private readonly waiters = new Set<() => void>();
  private cohorts: Cohort[] = [];
  private current?: Cohort;
  private newDeliveries = 0;
  private deliveries = 0;
  private bytes = 0;
  private ticking = false;
  private waking = false;

  constructor(private readonly clock: Clock) {}

  get hasRoom(): boolean {
    return (
      this.newDeliveries < NEW_DELIVERIES &&
      this.deliveries < MAX_DELIVERIES &&
      this.bytes < MAX_BYTES
    );
  }

  /** Past half, queues are read one message at a time and slow endpoints get one attempt each. */
  get isTight(): boolean {
    return this.deliveries > MAX_DELIVERIES / 2 || this.bytes > MAX_BYTES / 2;
  }

  /** How many deliveries are in memory. */
  get size(): number {
    return this.deliveries;
  }

  /** Waiters are called in turn, so that every partition gets its share. */
  whenRoom(waiter: () => void): void {
    this.waiters.add(waiter);
  }

  enter(bytes: number, isNew: boolean): Cohort | undefined {
    this.deliveries++;
    this.bytes += bytes;
    if (!isNew) return undefined;
    if (!this.current) {
      this.current = { bornAt: this.clock.now(), size: 0, isNew: true };
      this.cohorts.push(this.current);
      if (!this.ticking) this.scheduleTick();
    }
    this.current.size++;
    this.newDeliveries++;
    return this.current;
  }

  leave(bytes: number, cohort?: Cohort): void {
    this.deliveries--;
    this.bytes -= bytes;
    this.retire(cohort);
  }

  /** Takes a delivery out of the window of new ones. It still counts as being in memory. */
  retire(cohort?: Cohort): void {
    if (cohort?.isNew) {
      cohort.size--;
      this.newDeliveries--;
    }
    this.wakeSoon();
  }

  private scheduleTick(): void {
    const { clock } = this;
    const [startedAt, busyBefore] = [clock.monotonic(), clock.busyTime()];
    this.ticking = true;
    clock.after(TICK_MS, () => {
      this.ticking = false;
      this.current = undefined;
      this.age(clock.busyTime() - busyBefore > BUSY * (clock.monotonic() - startedAt));
      if (this.cohorts.length > 0) this.scheduleTick();
    });
  }

  private age(busy: boolean): void {
    const oldestNew = this.clock.now() - (busy ? NEW_WHILE_BUSY_MS : TICK_MS);
    for (const cohort of this.cohorts) {
      if (cohort.size > 0 && cohort.bornAt > oldestNew) continue;
      cohort.isNew = false;
      this.newDeliveries -= cohort.size;
    }
    this.cohorts = this.cohorts.filter((cohort) => cohort.isNew);
    this.wakeSoon();
  }

  private wakeSoon(): void {
    if (this.waking || this.waiters.size === 0 || !this.hasRoom) return;
    this.waking = true;
    this.clock.soon(() => {
      this.waking = false;
      for (const waiter of this.waiters) {
        if (!this.hasRoom) return;
        this.waiters.delete(waiter);
        waiter();
      }
    });
  }
}
