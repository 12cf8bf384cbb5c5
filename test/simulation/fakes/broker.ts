import { LEDGER_TABLE, type QueueAddress } from '@hookjet/broker';
import type { Timeline } from './clock';
import type { Random } from './random';

export interface FakeMessage {
  readonly sequence: number;
  readonly time: number;
  readonly data: Buffer;
}

/** The messages of one subject, and the one reader that waits for more. */
export class Subject {
  readonly messages = new Map<number, FakeMessage>();
  readonly watchers = new Set<() => void>();
  /** A work queue has one consumer for a subject. */
  consumer?: { remove(): void };

  constructor(
    readonly stream: string,
    private readonly timeline: Timeline,
    private readonly counter = { last: 0 },
  ) {}

  get lastSequence(): number {
    return this.counter.last;
  }

  append(data: Buffer): number {
    const sequence = ++this.counter.last;
    this.messages.set(sequence, { sequence, time: this.timeline.now, data });
    for (const watcher of this.watchers) watcher();
    return sequence;
  }
}

export class FakePartition {
  readonly events: Subject;
  readonly held: Subject;
  /** The subject that light workspaces share. */
  readonly dispatch: Subject;
  /** That one, under 0, and each heavy workspace's own. */
  readonly packs = new Map<number, Subject>();
  readonly retries: Subject;
  readonly ownPackListeners = new Set<(workspace: number) => void>();
  readonly queues = new Map<number, { address: QueueAddress; subject: Subject }>();
  /** By table and key, as JSON. */
  readonly state = new Map<string, Map<string, string>>();
  private readonly packCounter = { last: 0 };
  private readonly queueCounter = { last: 0 };

  constructor(
    private readonly number: number,
    private readonly timeline: Timeline,
  ) {
    this.events = new Subject(`EVENTS_${number}`, timeline);
    this.held = new Subject('HELD', timeline);
    this.dispatch = this.packsOf(0);
    this.retries = new Subject(this.dispatch.stream, timeline, this.packCounter);
  }

  packsOf(workspace: number): Subject {
    if (!this.packs.has(workspace)) {
      const subject = new Subject(`DISPATCH_${this.number}`, this.timeline, this.packCounter);
      this.packs.set(workspace, subject);
    }
    return this.packs.get(workspace);
  }

  queue({ workspace, endpoint }: QueueAddress): Subject {
    if (!this.queues.has(endpoint)) {
      const subject = new Subject(`QUEUE_${this.number}`, this.timeline, this.queueCounter);
      this.queues.set(endpoint, { address: { workspace, endpoint }, subject });
    }
    return this.queues.get(endpoint).subject;
  }

  table(name: string): Map<string, string> {
    if (!this.state.has(name)) this.state.set(name, new Map());
    return this.state.get(name);
  }

  /** In deliveries, from the stream and the owner's ledger. */
  lengthOf(endpoint: number): number {
    const messages = this.queues.get(endpoint)?.subject.messages.size ?? 0;
    const lines = [...this.table(LEDGER_TABLE).values()].flatMap((json) => JSON.parse(json).lines);
    return messages && messages + (lines.find((each) => each.endpoint === endpoint)?.surplus ?? 0);
  }

  /** The messages that stand for unfinished work. */
  get work(): FakeMessage[] {
    const queues = [...this.queues.values()].map(({ subject }) => subject);
    return [this.held, ...this.packs.values(), this.retries, ...queues].flatMap(({ messages }) => [
      ...messages.values(),
    ]);
  }
}

/** What NATS stores, and the ways in which it misbehaves. */
export class FakeBroker {
  readonly partitions: FakePartition[];
  readonly reconnects = new Set<() => void>();
  onFact: (frame: Buffer) => void = () => undefined;
  onPack: (frame: Buffer) => void = () => undefined;
  onSetAside: (message: { stream: string; sequence: number; data: Buffer }) => void = () => {};
  isUp = true;
  /** The workspace whose backlog is taken to fill the broker. */
  fullFor?: number;
  isDispatchFull = false;
  /** In a cluster, consumers are slow to make, and acks must be replicated before one goes. */
  clustered = false;
  /** The share of acks that are confirmed and then forgotten, and of deferred messages that come early. */
  losesAcks = 0;
  redeliversEarly = 0;
  /** The share of requests that take seconds. */
  stalls = 0;
  /** How much longer than others one kind of write takes, so that the rest overtake it. */
  readonly slowWrites = { dispatch: 0, queues: 0, facts: 0, acks: 0 };
  /** Small, so that a batch often makes several packs, and a backlog many shared messages. */
  modestBytes = 2048;

  constructor(
    partitions: number,
    readonly timeline: Timeline,
    readonly random: Random,
  ) {
    this.partitions = Array.from({ length: partitions }, (_, n) => new FakePartition(n, timeline));
  }

  partitionOf(workspace: number): FakePartition {
    return this.partitions[workspace % this.partitions.length];
  }

  latency(): number {
    const { random } = this;
    return random.chance(this.stalls) ? random.between(500, 12_000) : random.between(1, 6);
  }

  goAway(ms: number): void {
    if (!this.isUp) return;
    this.isUp = false;
    this.timeline.after(ms, () => {
      this.isUp = true;
      for (const reconnect of [...this.reconnects]) reconnect();
    });
  }
}
