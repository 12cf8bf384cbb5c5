import { BrokerUnavailable, type ClaimStream, type EventStreams } from '@hookjet/broker';
import { type AcceptedEvent, decodeEventsRecord, encodeEventsRecord } from '@hookjet/records';
import type { ProcessClock, Timeline } from '../simulation/fakes/clock';
import type { Random } from '../simulation/fakes/random';

const PARTITIONS = 4;
export const WINDOW_MS = 3_600_000;
const TIMEOUT_MS = 4500;
const NO_EVENTS = encodeEventsRecord({ kind: 'events', events: [] });

/** CLAIMS and EVENTS in memory, behind links that refuse, lose and delay requests and answers. */
export class FaultyStreams {
  /** Of each kind of fault, for each request. */
  faultChance = 0;
  /** Every event that was ever stored, in order. */
  readonly stored: AcceptedEvent[] = [];
  readonly claims: { data: Buffer; time: number }[] = [];
  readonly messages: (Buffer | undefined)[] = [];
  reads = 0;
  /** Sequence 0 is an id that a cluster has spoilt. */
  private readonly ids = new Map<string, number>();
  private readonly followers: (() => void)[] = [];

  constructor(
    private readonly timeline: Timeline,
    private readonly random: Random,
  ) {}

  /** As under pressure: the broker still knows their ids. */
  trimEvents(): void {
    this.messages.fill(undefined);
  }

  /** As at the end of the window, which claims outlast. */
  forgetIds(): void {
    this.ids.clear();
  }

  claimsFor(clock: ProcessClock): ClaimStream {
    const { claims } = this;
    const claimAt = (sequence: number) =>
      claims[sequence - 1] && { sequence, ...claims[sequence - 1], stream: 'CLAIMS' };
    return {
      append: (frame) =>
        this.ask(clock, () => {
          for (const notify of this.followers) notify();
          return claims.push({ data: frame, time: this.timeline.now });
        }),
      readFrom: (sequence) => this.ask(clock, () => claimAt(sequence)),
      range: () => this.ask(clock, () => ({ first: claims.length && 1, last: claims.length })),
      follow: (onNews) => {
        let taken = 0;
        const notify = () => {
          if (!this.isFault()) clock.after(this.random.between(1, 30), onNews);
        };
        this.followers.push(notify);
        notify();
        return {
          take: () => claims.slice(taken).map(() => ({ ...claimAt(++taken), pending: 0 })),
          close: () => Promise.resolve(),
        };
      },
    };
  }

  eventsFor(clock: ProcessClock): EventStreams {
    const read = (_: number, sequence: number) =>
      this.ask(clock, () => (this.reads++, this.messages[sequence - 1]));
    return {
      areReachable: true,
      mostBytes: { message: 4000, round: 12_000 },
      idempotencyWindow: WINDOW_MS,
      partitionOf: (workspace) => workspace % PARTITIONS,
      waitForShare: () => (this.isFault() ? this.ask(clock, () => undefined) : undefined),
      ifRoom: (_, __, write) =>
        this.isFault() ? Promise.reject(new BrokerUnavailable('full', 'no room')) : write(),
      startRound: () => (frame, id) =>
        this.ask(clock, () => {
          if (this.ids.has(id)) return false;
          if (id && this.isFault()) return (this.ids.set(id, 0), false);
          return (this.store(Buffer.concat(frame), id), true);
        }),
      settle: (_, id) =>
        this.ask(clock, () =>
          this.ids.has(id) ? this.ids.get(id) || undefined : this.store(NO_EVENTS, id),
        ),
      readSettled: read,
      read,
    };
  }

  private store(frame: Buffer, id: string | undefined): undefined {
    const record = decodeEventsRecord(frame);
    if (record.kind === 'events') this.stored.push(...record.events);
    const sequence = this.messages.push(frame);
    if (id) this.ids.set(id, sequence);
  }

  private isFault(): boolean {
    return this.random.chance(this.faultChance);
  }

  /** A slow request can take effect long after its timeout, and after its sender has died. */
  private ask<Result>(clock: ProcessClock, act: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      const fail = (ms: number) =>
        clock.after(ms, () => reject(new BrokerUnavailable('away', 'a fault', false)));
      if (this.isFault()) return void fail(1);
      const timeout = fail(TIMEOUT_MS);
      this.timeline.after(this.isFault() ? this.random.between(500, 8000) : 1, () => {
        const result = act();
        if (this.isFault()) return;
        timeout.cancel();
        clock.after(this.random.between(1, 5), () => resolve(result));
      });
    });
  }
}
