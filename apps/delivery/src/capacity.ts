import { Injectable } from '@nestjs/common';

/** The jobs that came in during one tick. */
export interface Cohort {
  readonly bornAt: number;
  size: number;
  fresh: boolean;
}

/** Enough to keep the process busy. More would only open more sockets, each with a TLS handshake. */
const FRESH_JOBS = 256;
const MAX_JOBS = 30_000;
const MAX_BYTES = 128 * 1024 * 1024;
const TICK_MS = 10;
/** Above this share of time at work, a job that is unfinished is waiting for us, not its endpoint. */
const BUSY = 0.8;
const FRESH_WHILE_BUSY_MS = 1000;

/**
 * Decides when the process can take another pack. New jobs count against a small window, and
 * leave it once it is clear that they wait for a slow endpoint, so that they delay nobody else.
 */
@Injectable()
export class Capacity {
  private readonly waiters = new Set<() => void>();
  private cohorts: Cohort[] = [];
  private current?: Cohort;
  private fresh = 0;
  private jobs = 0;
  private bytes = 0;
  private timer?: NodeJS.Timeout;
  private waking = false;

  get hasRoom(): boolean {
    return this.fresh < FRESH_JOBS && this.jobs < MAX_JOBS && this.bytes < MAX_BYTES;
  }

  /** Past half, queues read one job at a time and slow endpoints get one attempt each. */
  get isTight(): boolean {
    return this.jobs > MAX_JOBS / 2 || this.bytes > MAX_BYTES / 2;
  }

  /** Waiters are called in turn, so that every partition gets its share. */
  whenRoom(waiter: () => void): void {
    this.waiters.add(waiter);
  }

  enter(bytes: number, fresh: boolean): Cohort | undefined {
    this.jobs++;
    this.bytes += bytes;
    if (!fresh) return undefined;
    if (!this.current) {
      this.current = { bornAt: Date.now(), size: 0, fresh: true };
      this.cohorts.push(this.current);
      if (!this.timer) this.scheduleTick();
    }
    this.current.size++;
    this.fresh++;
    return this.current;
  }

  leave(bytes: number, cohort?: Cohort): void {
    this.jobs--;
    this.bytes -= bytes;
    this.retire(cohort);
  }

  /** Takes a job out of the window of new ones. It still counts as being in memory. */
  retire(cohort?: Cohort): void {
    if (cohort?.fresh) {
      cohort.size--;
      this.fresh--;
    }
    this.wakeSoon();
  }

  private scheduleTick(): void {
    const since = performance.eventLoopUtilization();
    this.timer = setTimeout(() => {
      this.timer = this.current = undefined;
      this.age(performance.eventLoopUtilization(since).utilization > BUSY);
      if (this.cohorts.length > 0) this.scheduleTick();
    }, TICK_MS);
  }

  private age(busy: boolean): void {
    const oldestFresh = Date.now() - (busy ? FRESH_WHILE_BUSY_MS : TICK_MS);
    for (const cohort of this.cohorts) {
      if (cohort.size > 0 && cohort.bornAt > oldestFresh) continue;
      cohort.fresh = false;
      this.fresh -= cohort.size;
    }
    this.cohorts = this.cohorts.filter((cohort) => cohort.fresh);
    this.wakeSoon();
  }

  private wakeSoon(): void {
    if (this.waking || this.waiters.size === 0 || !this.hasRoom) return;
    this.waking = true;
    setImmediate(() => {
      this.waking = false;
      for (const waiter of this.waiters) {
        if (!this.hasRoom) return;
        this.waiters.delete(waiter);
        waiter();
      }
    });
  }
}
