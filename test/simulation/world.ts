import type { DeliveryLimits } from '@hookjet/delivery';
import { Fold } from '@hookjet/delivery-log';
import type { FanoutLimits } from '@hookjet/fanout';
import { bodyFrom } from '@hookjet/payload';
import {
  type AcceptedEvent,
  decodeFact,
  decodePack,
  deliveryId,
  type Fact,
  type KeptBody,
  type PendingDelivery,
  type Stamp,
} from '@hookjet/records';
import { FakeBroker, type FakeMessage, type FakePartition } from './fakes/broker';
import { START, Timeline } from './fakes/clock';
import { FakeDatabase } from './fakes/database';
import { LeaseBucket } from './fakes/leases';
import { Random } from './fakes/random';
import { Receivers } from './fakes/receivers';
import type { FakeJob } from './fakes/worker';
import { PROFILES } from './profiles';
import type { Replica } from './replica';

export interface Published {
  readonly event: AcceptedEvent;
  readonly sequence: number;
  readonly at: number;
}

export interface Span {
  readonly from: number;
  readonly until: number;
  /** Absent if it is the same for all. */
  readonly workspace?: number;
}

/** One run's fake surroundings, and the record of all that happened in them. */
export class World {
  readonly timeline = new Timeline();
  readonly random: Random;
  readonly broker: FakeBroker;
  readonly database: FakeDatabase;
  readonly receivers = new Receivers(this.timeline);
  readonly leases: Record<'fanout' | 'delivery', LeaseBucket>;
  readonly limits: DeliveryLimits & FanoutLimits;
  readonly replicas = new Set<Replica>();
  /** A calm run has only what must cause no duplicate and no delay, such as clean stops. */
  readonly isCalm: boolean;

  readonly published = new Map<string, Published>();
  readonly facts: { fact: Fact; at: number }[] = [];
  /** The facts, folded by the projector's own code. */
  readonly log = new Fold();
  /** The ids of the deliveries that were stored in DISPATCH. */
  readonly dispatched = new Set<string>();
  readonly setAside: Buffer[] = [];
  readonly planted: { data: Buffer; kind: 'bad' | 'newer' }[] = [];
  readonly reported: { error: unknown; consequence: string }[] = [];
  /** The ids of the events that an erasure or a withdrawal selected, and when the API answered. */
  readonly bannedAt = new Map<string, number>();
  /** The same ids, by the outcome that fan-out may give them. */
  readonly bannedAs = { erased: new Set<string>(), withdrawn: new Set<string>() };
  readonly retriesByHand: { deliveryId: string; at: number }[] = [];
  /** The ids of the events that lost their place in the order: set aside, or refused by a full queue. */
  readonly reordered = new Set<string>();
  /** When work could not go on: Postgres was away, a change stayed open, or storage was used up. */
  readonly outages: Span[] = [];
  /** When a lease was taken or given up. */
  readonly handovers: number[] = [];
  readonly replays: FakeJob[] = [];
  /** When a new worker took over the replays. */
  readonly workerStarts: number[] = [];
  readonly story: string[] = [];
  /** Events that are set aside, and that the operator has yet to retry. */
  retriesOwed = 0;
  onFact: (fact: Fact) => void = () => undefined;
  private stamps = 0;

  constructor(seed: number) {
    const random = (this.random = new Random(seed));
    const partitions = random.between(1, 3);
    this.isCalm = random.chance(0.4);
    this.broker = new FakeBroker(partitions, this.timeline, random);
    this.broker.clustered = random.chance(0.3);
    this.broker.redeliversEarly = random.pick([0, 0.3]);
    this.database = new FakeDatabase(this.broker, PROFILES.quick);
    this.leases = { fanout: new LeaseBucket(partitions), delivery: new LeaseBucket(partitions) };
    this.limits = {
      backlogMaxBytes: random.chance(0.1) ? 10_000 : Infinity,
      backlogMaxAge: Infinity,
      stopTimeout: this.isCalm ? 20_000 : random.pick([3000, 20_000]),
      // Few runs have bursts of retries, so half take any trickle for one.
      busyAbove: seed % 2 === 0 ? 0 : 8,
      // So small that a few dozen deliveries are more than a workspace's share.
      packItems: random.pick([3, 10, 20]),
      sharedCost: random.pick([4, 20, 32]),
      heldBytes: random.pick([500, 100_000]),
      budgets: {
        window: random.pick([8, 32]),
        windowOfLight: random.pick([2, 32]),
        memoryBytes: random.pick([2, 20]) * 2 ** 20,
        unopenedPackBytes: random.pick([4000, 2 ** 20]),
        sockets: random.pick([200, 1000]),
      },
    };
    this.broker.onFact = (frame) => {
      const fact = decodeFact(frame);
      this.facts.push({ fact, at: this.timeline.now });
      this.log.add(fact, false, this.timeline.now);
      this.onFact(fact);
    };
    this.broker.onPack = (frame) => {
      for (const { delivery } of decodePack(frame).deliveries)
        this.dispatched.add(deliveryId(delivery));
    };
    this.tell(`${this.isCalm ? 'a calm' : 'a harsh'} run on ${partitions} partition(s)`);
    if (this.broker.clustered) this.tell('NATS is a cluster');
  }

  /** For a job, or a replay's delivery. No event has it. */
  newStamp(): Stamp {
    const [time, number] = [this.timeline.now.toString(16), (++this.stamps).toString(16)];
    return `${time.padStart(12, '0')}f${number.padStart(19, '0')}` as Stamp;
  }

  /** The ids of the deliveries that replays have made. */
  get replayed(): Set<string> {
    const idsOf = ({ sent, endpoint }: FakeJob) =>
      [...sent.keys()].map((stamp) => deliveryId({ stamp, endpoint }));
    return new Set(this.replays.flatMap(idsOf));
  }

  /** As the log would put it together. */
  loggedBody({ delivery, body }: PendingDelivery<KeptBody>): Buffer {
    if (typeof body !== 'string') return body;
    return bodyFrom(body, this.published.get(delivery.eventId).event);
  }

  /** The messages of HELD, DISPATCH and QUEUE, but for a later release's. */
  get workLeft(): FakeMessage[] {
    const isNewer = ({ data }: FakeMessage) =>
      this.planted.some((each) => each.kind === 'newer' && each.data === data);
    return this.broker.partitions.flatMap(({ work }) => work).filter((each) => !isNewer(each));
  }

  get isFinished(): boolean {
    const isRead = ({ events, state }: FakePartition) => {
      const { cursor, postponed } = JSON.parse(state.get('fanout')?.get('bookmark') ?? '{}');
      const waits = Object.keys(postponed ?? {}).some((key) => Number(key) > 0);
      return !waits && (cursor?.sequence ?? 0) === events.lastSequence;
    };
    const isEmpty = this.workLeft.length + this.retriesOwed + this.deliveriesInMemory === 0;
    return (
      isEmpty &&
      this.replays.every(({ isClosed }) => isClosed) &&
      this.broker.partitions.every(isRead)
    );
  }

  get deliveriesInMemory(): number {
    return [...this.replicas].reduce((sum, { delivery }) => sum + delivery.deliveriesInMemory, 0);
  }

  tell(what: string): void {
    this.story.push(`${when(this.timeline.now)} ${what}`);
  }
}

export const when = (time: number): string => `${((time - START) / 1000).toFixed(3)}s`;
