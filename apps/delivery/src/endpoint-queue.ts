import type { QueueAddress, QueueSize, Work, WorkReader } from '@hookjet/broker';
import { BadData } from '@hookjet/errors';
import { decodePack, encodePack, type Job } from '@hookjet/records';
import type { Assignment } from './assignment';
import { BacklogSize } from './backlog-size';
import { Task } from './task';
import { keepUnreadable } from './unreadable';

export interface QueueListener {
  accept(task: Task): void;
  room(): number;
  /** Nothing in the queue could be sent before this. */
  wantsNothingUntil(): number;
}

/** A consumer stays open for retries due within this time; a later one is not worth its cost. */
const NEAR_MS = 2 * 60_000;
const REOPEN_AHEAD_MS = 20_000;
const QUIET_MS = 4000;

/** An endpoint's own subject, and the consumer that exists only while it has something to do. */
export class EndpointQueue {
  messages = 0;
  readonly size: BacklogSize;
  /** The first message that only another build can read. An ordered endpoint stops there. */
  firstUnreadable = Infinity;
  private reader?: WorkReader;
  private closing?: Promise<void>;
  /** When the earliest retry is due, while there is no consumer. */
  private dueAt = Infinity;
  private activeAt = 0;
  private adding = 0;
  private addingFirst = 0;
  private inOrder = Promise.resolve(0);
  private lastAdded = 0;
  private lastFirst = 0;
  private lastRead = 0;
  /** It holds messages that someone else wrote, and any of them may be a first attempt. */
  private unexplored = false;
  private stopped = false;

  constructor(
    private readonly assignment: Assignment,
    private readonly address: QueueAddress,
    private readonly listener: QueueListener,
  ) {
    this.size = new BacklogSize(assignment, address);
  }

  /** Whether a first attempt is queued and unread, which a new delivery must not overtake. */
  get isBehind(): boolean {
    if (this.reader?.hasUnread === false) this.unexplored = false;
    return this.unexplored || this.addingFirst > 0 || this.lastRead < this.lastFirst;
  }

  get isEmpty(): boolean {
    return !this.reader && !this.closing && this.adding === 0 && this.dueAt === Infinity;
  }

  get hasConsumer(): boolean {
    return this.reader !== undefined;
  }

  get waitingRetries(): number {
    return this.reader ? this.reader.deferredCount : this.unexplored ? 0 : this.messages;
  }

  /** With `inOrder`, it is written only once the one before it is known to be stored. */
  async add(
    job: Job,
    { inOrder, replaces }: { inOrder?: boolean; replaces?: boolean },
  ): Promise<void> {
    const { lease } = this.assignment;
    const { queues } = this.assignment.engine.streams;
    const { dueAt = 0 } = job.progress;
    const first = dueAt === 0;
    const frame = encodePack({ kind: 'pack', sharedRevision: 0, decisions: [], jobs: [job] });
    const publish = (): Promise<number> =>
      queues[replaces ? 'replace' : 'add'](this.address, frame, lease);
    this.adding++;
    if (first) this.addingFirst++;
    this.messages++;
    this.size.add(frame.length);
    try {
      const sequence = await (inOrder ? (this.inOrder = this.inOrder.then(publish)) : publish());
      this.lastAdded = Math.max(this.lastAdded, sequence);
      if (first) this.lastFirst = Math.max(this.lastFirst, sequence);
    } finally {
      this.adding--;
      if (first) this.addingFirst--;
    }
    this.activeAt = Date.now();
    if (this.reader) return;
    this.dueAt = Math.min(this.dueAt, dueAt);
    this.openIfDue(this.activeAt);
  }

  /** The stream's own count. More than we knew of means that it must be read. */
  learn(size: QueueSize): void {
    const { messages } = size;
    if (this.isEmpty) this.size.inherit(size);
    if (!this.reader && (messages > this.messages || this.dueAt === Infinity)) {
      this.unexplored = true;
      this.dueAt = 0;
    }
    this.messages = messages;
  }

  /** Reads everything again, waiting retries included. */
  rewind(): void {
    if (this.reader) this.reader.reopen();
    else if (this.dueAt < Infinity) this.dueAt = 0;
  }

  resume(): void {
    this.reader?.resume();
  }

  /** True if it opened a consumer. */
  openIfDue(now: number): boolean {
    if (this.reader || this.closing || this.stopped || this.dueAt > now + REOPEN_AHEAD_MS)
      return false;
    if (this.listener.wantsNothingUntil() > now + REOPEN_AHEAD_MS) return false;
    const { engine, lease } = this.assignment;
    this.dueAt = Infinity;
    this.activeAt = now;
    this.reader = engine.streams.queues.read(this.address, lease, {
      receive: (work, data) => this.receive(work, data),
      room: () => this.listener.room(),
    });
    return true;
  }

  /** After a quiet spell: replaces a consumer that owes us messages, or closes one with no use. */
  review(now: number): void {
    const { reader } = this;
    if (!reader?.isOpen || this.adding > 0 || reader.heldCount > 0) return;
    if (now - this.activeAt < QUIET_MS) return;
    this.activeAt = now;
    const { earliestDeferred } = reader;
    if (reader.hasUnread || this.lastRead < this.lastAdded || earliestDeferred < now - QUIET_MS) {
      this.unexplored = this.isBehind;
      this.lastAdded = this.lastFirst = 0;
      reader.reopen();
    } else if (earliestDeferred > now + NEAR_MS) {
      this.unexplored = false;
      this.dueAt = earliestDeferred;
      this.messages = reader.deferredCount;
      this.firstUnreadable = Infinity;
      if (this.messages === 0) this.size.clear();
      void this.close();
    }
  }

  /**
   * Gives up the consumer if the wait is long, and says whether it did. What has been read and
   * not acked will be read again, in order, so the listener must let go of it.
   */
  closeForWait(now: number): boolean {
    if (!this.reader?.isOpen || this.listener.wantsNothingUntil() <= now + NEAR_MS) return false;
    this.unexplored = true;
    this.dueAt = this.lastAdded = this.lastFirst = 0;
    void this.close();
    return true;
  }

  stopReading(): void {
    this.stopped = true;
    void this.reader?.stopReading();
  }

  async close(): Promise<void> {
    if (this.reader) this.closing = this.reader.close().finally(() => (this.closing = undefined));
    this.reader = undefined;
    await this.closing;
  }

  private receive(work: Work, data: Buffer): void {
    this.lastRead = Math.max(this.lastRead, work.sequence);
    this.activeAt = Date.now();
    const done = this.acker(work);
    let job: Job | undefined;
    try {
      [job] = decodePack(data).jobs;
      const { workspace, endpoint } = this.address;
      if (job?.delivery.workspace !== workspace || job.delivery.endpoint !== endpoint) {
        throw new BadData('it holds no job for this endpoint');
      }
    } catch (error) {
      if (keepUnreadable(this.assignment, { ...work, data }, error, done)) {
        this.firstUnreadable = Math.min(this.firstUnreadable, work.sequence);
      }
      return;
    }
    this.listener.accept(new Task(job, { work, done }, this.assignment.engine.capacity));
  }

  /** Made apart from `receive`, so that it does not keep the message's bytes alive. */
  private acker(work: Work): () => void {
    return () => {
      this.messages = Math.max(0, this.messages - 1);
      this.size.remove(work);
      this.activeAt = Date.now();
      work.ack();
    };
  }
}
