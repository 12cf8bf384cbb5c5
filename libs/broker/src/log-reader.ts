import { randomUUID } from 'node:crypto';
import { AckPolicy, type ConsumerConfig, type ConsumerInfo, DeliverPolicy, nanos } from 'nats';
import type { Broker } from './broker';
import type { Message } from './consumer';
import { ignoring, JetStreamCode } from './errors';
import type { Cursor, LogReader } from './partition-streams';
import { placeAtLeader } from './place-at-leader';
import { Reader } from './reader';
import { cursorAt, isAt } from './stored-messages';

const BUFFER_MESSAGES = 512;
const BUFFER_BYTES = 2 * 1024 * 1024;
const ABANDONED_AFTER_MS = 60_000;
const CLOCK_SKEW_MS = 5000;

/**
 * Reads an append-only stream in order. The caller keeps the cursor, not the broker, since a
 * consumer can vanish in a crash and would take the position with it.
 */
export class NatsLogReader extends Reader implements LogReader {
  private buffer: Message[] = [];
  private bufferedBytes = 0;
  private last?: Message;
  private consumerName?: string;
  /** A replica that is behind starts a consumer earlier than it was asked to. */
  private firstWanted = 0;

  constructor(
    broker: Broker,
    stream: string,
    private readonly after: Cursor | undefined,
    private readonly onNews: () => void,
  ) {
    super(broker, stream);
    this.reopen();
  }

  get caughtUp(): boolean {
    return this.pending === 0 && this.buffer.length === 0 && this.broker.connected;
  }

  get isFarBehind(): boolean {
    return this.buffer.length > BUFFER_MESSAGES / 8 || this.bufferedBytes > BUFFER_BYTES / 8;
  }

  take(): Message[] {
    const messages = this.buffer;
    this.buffer = [];
    this.bufferedBytes = 0;
    this.resume();
    return messages;
  }

  async close(): Promise<void> {
    this.buffer = [];
    await this.end();
    this.discardConsumer();
  }

  /** Reads at the stream's leader: a follower learns of the last write up to two heartbeats late. */
  protected async create(): Promise<ConsumerInfo> {
    const start = await this.start();
    this.firstWanted = start.opt_start_seq ?? 0;
    const { manager, clustered } = this.broker;
    const cluster = clustered ? (await manager.streams.info(this.stream)).cluster : undefined;
    return placeAtLeader(cluster, () => this.replaceConsumer(start), this.ended);
  }

  protected opened(): void {
    this.onNews();
  }

  protected receive(message: Message): void {
    if (message.sequence < this.firstWanted) return;
    this.last = message;
    this.buffer.push(message);
    this.bufferedBytes += message.data.length;
    this.onNews();
  }

  protected room(): number {
    const full = this.buffer.length >= BUFFER_MESSAGES || this.bufferedBytes >= BUFFER_BYTES;
    return full ? 0 : BUFFER_MESSAGES;
  }

  protected async isStuck(): Promise<boolean> {
    const state = await this.broker.stateOf(this.stream);
    return state.messages > 0 && state.last_seq !== (this.last ?? this.after)?.sequence;
  }

  private async start(): Promise<Partial<ConsumerConfig>> {
    const cursor = this.last ? cursorAt(this.last) : this.after;
    if (!cursor) return { deliver_policy: DeliverPolicy.All };
    const { streams } = this.broker.manager;
    const stored = await streams
      .getMessage(this.stream, { seq: cursor.sequence })
      .catch(ignoring(JetStreamCode.noMessage));
    const intact = stored
      ? isAt(stored, cursor)
      : (await this.broker.stateOf(this.stream)).last_seq >= cursor.sequence;
    if (intact) {
      return { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: cursor.sequence + 1 };
    }
    // The stream was recreated, or restored from an older backup: its sequences mean nothing now.
    this.broker.reportLoss([this.stream]);
    const since = new Date(Date.parse(cursor.time) - CLOCK_SKEW_MS);
    return { deliver_policy: DeliverPolicy.StartTime, opt_start_time: since.toISOString() };
  }

  private replaceConsumer(start: Partial<ConsumerConfig>): Promise<ConsumerInfo> {
    this.discardConsumer();
    this.consumerName = `read_${randomUUID()}`;
    return this.broker.manager.consumers.add(this.stream, {
      ...start,
      name: this.consumerName,
      ack_policy: AckPolicy.None,
      mem_storage: true,
      num_replicas: 1,
      inactive_threshold: nanos(ABANDONED_AFTER_MS),
    });
  }

  /** If this fails, the broker removes the consumer once it has been abandoned for a while. */
  private discardConsumer(): void {
    if (this.consumerName && this.broker.connected) {
      this.broker.manager.consumers.delete(this.stream, this.consumerName).catch(() => undefined);
    }
    this.consumerName = undefined;
  }
}
