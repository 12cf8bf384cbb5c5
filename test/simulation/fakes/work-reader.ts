import type { Lease, WorkListener, WorkReader } from '@hookjet/broker';
import { sleep, type Timer } from '@hookjet/clock';
import type { FakeMessage, Subject } from './broker';
import type { Link } from './link';

const ACK_WAIT_MS = 30_000;
const REPLICATION_MS = 2200;

/** The broker's side of a consumer. Once it is removed, it sends nothing and takes no ack. */
class Consumer {
  /** For each message that was sent, when it is to be sent again. */
  readonly sent = new Map<number, number>();
  isRemoved = false;

  constructor(private readonly subject: Subject) {
    subject.consumer?.remove();
    subject.consumer = this;
  }

  remove(): void {
    this.isRemoved = true;
  }

  due(now: number): FakeMessage[] {
    if (this.isRemoved) return [];
    const messages = [...this.subject.messages.values()];
    return messages.filter(({ sequence }) => (this.sent.get(sequence) ?? 0) <= now);
  }

  get unread(): number {
    return [...this.subject.messages.keys()].filter((sequence) => !this.sent.has(sequence)).length;
  }
}

export class FakeWorkReader implements WorkReader {
  private readonly unacked = new Set<number>();
  private readonly deferred = new Map<number, number>();
  private readonly unsubscribe: () => void;
  private consumer?: Consumer;
  private opening?: Promise<void>;
  /** As last heard. Unknown while there is no consumer. */
  private unread?: number;
  private pull?: { room: number };
  private redelivery?: Timer;
  private acksUnderWay = 0;
  private lastAckAt = 0;
  private isStopped = false;
  private isClosed = false;
  readonly hasConsumer = true;

  constructor(
    private readonly link: Link,
    private readonly subject: Subject,
    private readonly lease: Lease,
    private readonly listener: WorkListener,
  ) {
    subject.watchers.add(this.serve);
    this.unsubscribe = link.onReconnect(() => this.reopen());
    this.reopen();
  }

  get isOpen(): boolean {
    return this.unread !== undefined;
  }

  get isHeldBack(): boolean {
    return this.isOpen && !this.pull;
  }

  get hasUnread(): boolean {
    return this.unread !== 0;
  }

  get unackedCount(): number {
    return this.unacked.size;
  }

  get deferredCount(): number {
    return this.deferred.size;
  }

  get earliestDeferred(): number {
    return Math.min(...this.deferred.values());
  }

  resume(): void {
    const room = this.isOpen && !this.pull && this.link.broker.isUp ? this.listener.room() : 0;
    if (room === 0) return;
    this.pull = { room };
    this.serve();
  }

  reopen(): void {
    if (this.isStopped) return;
    this.unread = this.pull = undefined;
    this.opening ??= this.open()
      .catch(() => undefined)
      .finally(() => (this.opening = undefined));
  }

  async stopReading(): Promise<void> {
    this.isStopped = true;
    this.unread = this.pull = undefined;
    this.unsubscribe();
    this.subject.watchers.delete(this.serve);
  }

  async close(): Promise<void> {
    const { broker, clock } = this.link;
    await this.stopReading();
    while (this.acksUnderWay > 0 && this.lease.valid()) await sleep(clock, 10);
    if (broker.clustered && this.lease.valid()) {
      await sleep(clock, this.lastAckAt + REPLICATION_MS - clock.now());
    }
    this.isClosed = true;
    if (this.lease.valid()) await this.link.request(() => this.consumer?.remove()).catch(() => {});
  }

  private async open(): Promise<void> {
    const { broker, clock } = this.link;
    if (broker.clustered) await sleep(clock, broker.random.between(20, 500));
    if (this.isStopped) return;
    // A consumer whose reader has stopped, or lost its lease, must not displace the next one's.
    const create = () =>
      this.isStopped || !this.lease.valid() ? undefined : new Consumer(this.subject);
    const consumer = await this.link.persist(this.lease, create);
    if (!consumer || this.isStopped) return;
    this.consumer = consumer;
    this.unread = consumer.unread;
    this.deferred.clear();
    this.opening = undefined;
    this.resume();
  }

  /** The broker's side of a pull: it answers once it has something. */
  private readonly serve = (): void => {
    const { pull, consumer } = this;
    const { broker, clock } = this.link;
    if (!pull?.room || !consumer || consumer.isRemoved || !broker.isUp || clock.isDead) return;
    const messages = consumer.due(clock.now()).slice(0, pull.room);
    this.redelivery?.cancel();
    if (messages.length === 0) {
      const times = [...this.subject.messages.keys()].map((each) => consumer.sent.get(each));
      const wait = Math.min(...times) - clock.now();
      if (wait < Infinity) this.redelivery = broker.timeline.after(wait, this.serve);
      return;
    }
    pull.room = 0;
    for (const { sequence } of messages) consumer.sent.set(sequence, Infinity);
    const { unread } = consumer;
    clock.after(broker.latency(), () => {
      for (const [index, message] of messages.entries()) {
        if (pull !== this.pull) return;
        this.unread = unread + messages.length - index - 1;
        this.receive(message);
      }
      if (pull === this.pull) this.pull = undefined;
      this.resume();
    });
  };

  private receive({ sequence, time, data }: FakeMessage): void {
    if (this.unacked.has(sequence) || !this.subject.messages.has(sequence)) return;
    this.unacked.add(sequence);
    this.deferred.delete(sequence);
    const ack = () => void this.ack(sequence).catch(() => undefined);
    const defer = (until: number) => this.defer(sequence, until);
    const { stream } = this.subject;
    this.listener.receive({ stream, sequence, time, bytes: data.length, ack, defer }, data);
  }

  private async ack(sequence: number): Promise<void> {
    const { broker, clock } = this.link;
    if (this.isClosed) return;
    this.acksUnderWay++;
    try {
      await this.link.persist(
        this.lease,
        () => {
          if (!this.lease.valid()) return;
          if (broker.random.chance(broker.losesAcks)) this.sendAgain(sequence, ACK_WAIT_MS);
          else this.subject.messages.delete(sequence);
        },
        broker.slowWrites.acks,
      );
      this.unacked.delete(sequence);
      this.lastAckAt = clock.now();
      this.resume();
    } finally {
      this.acksUnderWay--;
    }
  }

  private defer(sequence: number, until: number): void {
    const { broker, clock } = this.link;
    const { consumer } = this;
    clock.after(100, () => {
      this.unacked.delete(sequence);
      if (consumer === this.consumer) this.deferred.set(sequence, until);
      const share = broker.random.chance(broker.redeliversEarly) ? broker.random.next() : 1;
      this.sendAgain(sequence, (until - clock.now()) * share);
    });
  }

  private sendAgain(sequence: number, ms: number): void {
    const { sent } = this.consumer;
    if (sent.has(sequence)) sent.set(sequence, this.link.clock.now() + Math.max(1, ms));
    this.serve();
  }
}
