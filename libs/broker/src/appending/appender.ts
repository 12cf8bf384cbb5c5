import { type Clock, within } from '@hookjet/clock';
import type { ClaimPart } from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import { BrokerUnavailable } from '../errors';
import { ClaimFollower } from './claim-follower';
import { ClaimWriter, type Grant } from './claim-writer';
import { type AppendRequest, Entry, Submission } from './entry';
import { Pace } from './pace';
import { PartitionWriter, type WriterServices } from './partition-writer';
import type { ClaimStream, EventStreams } from './ports';
import { RepeatFinder } from './repeat-finder';

/** Well inside the time that producers allow for an answer. */
const CATCH_UP_MS = 4000;
const STOP_MS = 500;

export interface AppenderPorts {
  readonly events: EventStreams;
  readonly claims: ClaimStream;
  readonly clock: Clock;
  readonly faults: Pick<Faults, 'report'>;
}

/**
 * Stores accepted events in EVENTS, many to a message, and each key once. Of the claims that name a
 * key, the first whose message is stored has it, and a process stores nothing until all earlier ones are void.
 */
export class Appender {
  private readonly follower: ClaimFollower;
  private readonly claims: ClaimWriter;
  private readonly services: WriterServices;
  private readonly writers: PartitionWriter[] = [];
  private submissions = 0;
  /** While claims cannot be made, events with keys wait here, and not in a round with the others. */
  private takesKeys = false;
  private catchingUp?: Promise<void>;

  constructor({ events, claims, clock, faults }: AppenderPorts) {
    this.follower = new ClaimFollower(claims, clock, faults);
    this.claims = new ClaimWriter(this.follower, clock);
    const repeats = new RepeatFinder(this.follower, events, clock);
    this.services = {
      events,
      clock,
      repeats,
      pace: new Pace(clock),
      claims: { claim: (parts) => this.claim(parts) },
    };
  }

  start(): void {
    this.follower.start();
  }

  async stop(): Promise<void> {
    await within(this.services.clock, STOP_MS, this.claims.tellEnds());
    await this.follower.stop();
  }

  /** Resolves once this process knows the keys that are in use. */
  catchUp(): Promise<void> {
    return (this.catchingUp ??= this.follower
      .catchUp()
      .then(() => void (this.takesKeys = true))
      .finally(() => (this.catchingUp = undefined)));
  }

  /** Resolves once each event has its outcome, and never rejects. */
  append(request: AppendRequest): Promise<void> {
    const { events } = request;
    if (events.length === 0) return Promise.resolve();
    const fail = (error: unknown): void =>
      events.forEach((_, index) => request.onOutcome(index, { kind: 'failed', error }));
    if (!this.services.events.areReachable)
      return Promise.resolve(fail(new BrokerUnavailable('away', 'NATS is not reachable')));
    if (this.takesKeys || events.every(({ key }) => key === undefined)) return this.submit(request);
    return within(this.services.clock, CATCH_UP_MS, this.catchUp()).then(
      (isInTime) =>
        isInTime
          ? this.submit(request)
          : fail(new BrokerUnavailable('away', 'the ids that are in use are still being read')),
      fail,
    );
  }

  private submit(request: AppendRequest): Promise<void> {
    const { events, clock, pace } = this.services;
    pace.count(request.events.length);
    return new Promise((resolve) => {
      const submission = new Submission(request, this.submissions++, clock.monotonic(), resolve);
      request.events.forEach((event, index) => {
        const partition = events.partitionOf(event.head.workspace);
        const writer = (this.writers[partition] ??= new PartitionWriter(partition, this.services));
        writer.add(new Entry(event, submission, index));
      });
    });
  }

  private claim(parts: readonly ClaimPart[]): Promise<Grant> {
    return this.claims.claim(parts).catch((error: unknown) => {
      this.takesKeys = false;
      throw error;
    });
  }
}
