import { setTimeout as sleep } from 'node:timers/promises';
import type { Share } from '@hookjet/shares';
import type { Broker } from './broker';
import { DirectReader, type Written } from './direct-reader';
import type { Lease } from './lease';
import type { Stream } from './namespace';
import type { WorkListener, WorkReader } from './partition-streams';
import { publishWork } from './publish-work';
import { NatsWorkReader, type OwnSource } from './work-reader';

/** The part of a workspace's consumers that any subject may have. The rest are for busy ones. */
const FOR_ANY = 1 / 4;
/** A subject is busy each time that this many of its messages have been read one by one. */
const BUSY_AFTER = 64;
/** How long its reading may stop, for what was read to be acked before a consumer takes over. */
const SETTLING = { times: 100, everyMs: 10 };

/**
 * Reads a subject of one workspace's own: through a consumer if the workspace's share has room for
 * one, and otherwise directly. So no subject ever waits for a consumer.
 */
export class OwnReader implements WorkReader {
  private reader: NatsWorkReader | DirectReader;
  private consumer?: Share;
  private making?: Share;
  private readDirectly = 0;
  private isSettling = false;
  private isStopped = false;

  constructor(
    private readonly broker: Broker,
    private readonly source: OwnSource,
    private readonly lease: Lease,
    private readonly listener: WorkListener,
    private readonly onClosed: () => void,
  ) {
    const hasConsumer = !listener.expectsFew && this.mayHaveConsumer(FOR_ANY);
    this.reader = hasConsumer ? this.throughConsumer() : this.directly();
  }

  get isOpen(): boolean {
    return this.reader.isOpen;
  }

  get hasConsumer(): boolean {
    return this.reader.hasConsumer;
  }

  get isHeldBack(): boolean {
    return this.reader.isHeldBack;
  }

  get hasUnread(): boolean {
    return this.reader.hasUnread;
  }

  get unackedCount(): number {
    return this.reader.unackedCount;
  }

  get deferredCount(): number {
    return this.reader.deferredCount;
  }

  get earliestDeferred(): number {
    return this.reader.earliestDeferred;
  }

  /** A message has been stored. A consumer hears of that by itself. */
  hint(written?: Written): void {
    if (this.reader instanceof DirectReader) this.reader.hint(written);
  }

  resume(): void {
    this.reader.resume();
  }

  reopen(): void {
    this.reader.reopen();
  }

  stopReading(): Promise<void> {
    this.isStopped = true;
    return this.reader.stopReading();
  }

  async close(): Promise<void> {
    this.isStopped = true;
    this.onClosed();
    await this.reader.close().finally(() => this.giveBack());
  }

  private mayHaveConsumer(part: number): boolean {
    const { consumers, newConsumers } = this.broker.budgets;
    const { workspace, isDirectOnly } = this.source;
    if (isDirectOnly) return false;
    return consumers.of(workspace).hasRoom(part) && newConsumers.of(workspace).hasRoom();
  }

  private throughConsumer(): NatsWorkReader {
    const { broker, source } = this;
    (this.consumer = broker.budgets.consumers.of(source.workspace)).take(1);
    (this.making = broker.budgets.newConsumers.of(source.workspace)).take(1);
    return new NatsWorkReader(broker, source, this.lease, this.listener, {
      made: () => this.endMaking(),
      refused: () => {
        if (this.isStopped || this.reader.unackedCount > 0) return false;
        this.giveBack();
        this.changeTo(() => this.directly());
        return true;
      },
    });
  }

  private directly(): DirectReader {
    const { listener } = this;
    return new DirectReader(this.broker, this.source, this.lease, {
      get largestBytes(): number | undefined {
        return listener.largestBytes;
      },
      room: () => (this.isSettling ? 0 : listener.room()),
      receive: (message, data) => {
        listener.receive(message, data);
        if (++this.readDirectly % BUSY_AFTER === 0 && this.mayHaveConsumer(1)) void this.speedUp();
      },
    });
  }

  /** The new reader would hand on again whatever is unacked, so nothing may be. */
  private async speedUp(): Promise<void> {
    this.isSettling = true;
    this.listener.handBack?.();
    for (let left = SETTLING.times; left > 0 && this.reader.unackedCount > 0; left--) {
      await sleep(SETTLING.everyMs);
    }
    this.isSettling = false;
    if (this.isStopped) return;
    if (this.reader.unackedCount > 0 || !this.mayHaveConsumer(1)) return this.resume();
    this.changeTo(() => this.throughConsumer());
  }

  private changeTo(next: () => NatsWorkReader | DirectReader): void {
    void this.reader.close();
    this.reader = next();
  }

  private endMaking(): void {
    this.making?.giveBack(1);
    this.making = undefined;
  }

  private giveBack(): void {
    this.endMaking();
    this.consumer?.giveBack(1);
    this.consumer = undefined;
  }
}

/** The open readers of one kind of subject, so that each can be told of a new message. */
export class OwnReaders {
  private readonly open = new Map<string, OwnReader>();

  constructor(private readonly broker: Broker) {}

  read(source: OwnSource, lease: Lease, listener: WorkListener): WorkReader {
    const { subject } = source;
    const reader: OwnReader = new OwnReader(this.broker, source, lease, listener, () => {
      if (this.open.get(subject) === reader) this.open.delete(subject);
    });
    this.open.set(subject, reader);
    return reader;
  }

  /** Someone else has stored a message. */
  hint(subject: string): void {
    this.open.get(subject)?.hint();
  }

  /** Stores a message, and resolves to its sequence. */
  async write(stream: Stream, data: Buffer, lease: Lease): Promise<number> {
    const copy = { data, since: performance.now() };
    const sequence = await publishWork(this.broker, stream, data, lease);
    this.open.get(stream.subject)?.hint({ sequence, bytes: data.length, copy });
    return sequence;
  }
}
