import { randomUUID } from 'node:crypto';
import { Broker, type Limit, type LimitSignal, LimitSignals } from '@hookjet/broker';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Buckets, costOf } from './buckets';

const REPORT_MS = 50;
/** The part of a burst that a replica may spend before the others know: a fifth among five. */
const UNREPORTED_PART = 1 / 20;
/** A claim that was lost with the connection is settled alone. */
const CLAIM_PATIENCE_MS = 1000;
const SWEEP_MS = 60_000;
/** Well within the smallest `max_payload`. */
const KEYS_A_SIGNAL = 1000;

interface OpenClaim {
  readonly id: number;
  readonly granted: Promise<number>;
  readonly settle: () => void;
}

/**
 * Rate limits that hold across the API's replicas. Each spends from its own copy of the buckets, and
 * reports that a moment later to the others, which deduct it. Only a sudden large amount, which
 * several could each spend in full, is first claimed: the broker relays claims in one order, and
 * every replica grants them in that order.
 */
@Injectable()
export class SharedLimits implements OnModuleInit {
  private readonly from = randomUUID();
  private readonly buckets = new Buckets(() => performance.now());
  private readonly unreported = new Map<string, number>();
  private readonly claims = new Map<string, OpenClaim>();
  private lastClaim = 0;
  private reportTimer?: NodeJS.Timeout;

  constructor(
    private readonly broker: Broker,
    private readonly signals: LimitSignals,
  ) {}

  onModuleInit(): void {
    this.signals.listen((signal) => this.hear(signal));
    const greet = (): void => this.signals.send({ from: this.from, kind: 'hello' });
    this.broker.onConnected(greet);
    greet();
    setInterval(() => this.buckets.forgetEmpty(), SWEEP_MS).unref();
  }

  /** How many of `count` may go. Calls with one key are answered in order. */
  async take(key: string, limit: Limit, count: number): Promise<number> {
    for (let open; (open = this.claims.get(key));) await open.granted;
    const room = this.buckets.roomFor(key, limit, count);
    if (room === 0) return 0;
    const unreported = (this.unreported.get(key) ?? 0) + costOf(limit, room);
    const isSmall = unreported <= Math.max(limit.burstMs * UNREPORTED_PART, costOf(limit, 1));
    if (!isSmall && this.broker.connected) return await this.claim(key, limit, room);
    this.spend(key, costOf(limit, room));
    return room;
  }

  giveBack(key: string, limit: Limit, count: number): void {
    if (count > 0) this.spend(key, -costOf(limit, count));
  }

  /** Whole seconds until one more may go, as `Retry-After` wants them. */
  retryAfter(key: string, limit: Limit): number {
    return Math.max(1, Math.ceil(this.buckets.waitOf(key, limit) / 1000));
  }

  private spend(key: string, ms: number): void {
    this.buckets.add(key, ms);
    this.unreported.set(key, (this.unreported.get(key) ?? 0) + ms);
    this.reportTimer ??= setTimeout(() => this.report(), REPORT_MS).unref();
  }

  private report(): void {
    clearTimeout(this.reportTimer);
    this.reportTimer = undefined;
    this.sendAmounts('spent', [...this.unreported]);
    this.unreported.clear();
  }

  private sendAmounts(kind: 'spent' | 'levels', all: [string, number][]): void {
    for (let start = 0; start < all.length; start += KEYS_A_SIGNAL)
      this.signals.send({
        from: this.from,
        kind,
        amounts: all.slice(start, start + KEYS_A_SIGNAL),
      });
  }

  private claim(key: string, limit: Limit, count: number): Promise<number> {
    const id = ++this.lastClaim;
    let resolve: (granted: number) => void;
    const granted = new Promise<number>((settle) => (resolve = settle));
    const settle = (): void => {
      clearTimeout(timer);
      this.claims.delete(key);
      resolve(this.grant(key, limit, count));
    };
    const timer = setTimeout(settle, CLAIM_PATIENCE_MS);
    this.claims.set(key, { id, granted, settle });
    // First, so that the others judge the claim by the same level.
    this.report();
    this.signals.send({ from: this.from, kind: 'claim', id, key, limit, count });
    return granted;
  }

  private grant(key: string, limit: Limit, count: number): number {
    const room = this.buckets.roomFor(key, limit, count);
    this.buckets.add(key, costOf(limit, room));
    return room;
  }

  private hear(signal: LimitSignal): void {
    if (signal.from === this.from) {
      if (signal.kind !== 'claim') return;
      const open = this.claims.get(signal.key);
      if (open?.id === signal.id) open.settle();
    } else if (signal.kind === 'claim') {
      this.grant(signal.key, signal.limit, signal.count);
    } else if (signal.kind === 'spent') {
      for (const [key, ms] of signal.amounts) this.buckets.add(key, ms);
    } else if (signal.kind === 'levels') {
      for (const [key, ms] of signal.amounts) this.buckets.raiseTo(key, ms);
    } else if (signal.kind === 'hello') {
      // First, or the newcomer would count it twice.
      this.report();
      this.sendAmounts('levels', this.buckets.levels());
    }
  }
}
