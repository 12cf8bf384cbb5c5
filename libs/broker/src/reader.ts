import { setTimeout as sleep } from 'node:timers/promises';
import type { Waiter } from '@hookjet/shares';
import type { ConsumerInfo } from 'nats';
import type { Broker } from './broker';
import { Consumer, type Message, type PullEnd } from './consumer';

/** A lone server's faults all show as a reconnect. In a cluster only a silent pull shows them. */
const PULL_EXPIRY_MS = { single: 30_000, clustered: 3000 };
const REOPEN_INTERVAL_MS = 250;
/** What a consumer may be sent without asking `Budgets`. Each partition has three readers. */
const WAITING_BYTES = { ofWorkspace: 8 * 1024, ofAllPartitions: 4 * 1024 * 1024 };

/** Reads a stream through disposable consumers: whenever one is in doubt, it makes another. */
export abstract class Reader implements Waiter {
  private readonly ending = new AbortController();
  private readonly unsubscribe: () => void;
  private consumer?: Consumer;
  private opening?: Promise<void>;
  private openAgain = false;
  private openedAt = 0;
  /** The server's `max_request_batch`. It refuses a pull for more. */
  private maxBatch = Infinity;
  /** What the broker had left to send, when last heard from. Unknown while there is no consumer. */
  protected pending?: number;

  protected constructor(
    protected readonly broker: Broker,
    readonly stream: string,
    /** Absent if it reads for a whole partition. */
    private readonly workspace?: number,
  ) {
    this.unsubscribe = broker.onConnected(() => this.reopen());
  }

  protected abstract create(): Promise<ConsumerInfo>;
  protected abstract receive(message: Message): void;
  /** How many more messages there is room for. */
  protected abstract room(): number;
  /** Asked after a pull that brought nothing: has the consumer left out something it should send? */
  protected abstract isStuck(info: ConsumerInfo): Promise<boolean>;
  protected abstract opened(): void;

  protected get ended(): AbortSignal {
    return this.ending.signal;
  }

  get isHeldBack(): boolean {
    return this.consumer?.pulling === false;
  }

  /** Call when there may be room again. */
  resume(): void {
    const { consumer, broker, workspace } = this;
    if (!consumer || consumer.pulling || !broker.connected) return;
    const room = Math.min(this.room(), this.maxBatch);
    if (room === 0) return;
    if (consumer.hasMore) {
      const share = broker.budgets.reads.of(workspace ?? this.stream);
      if (share.mayTake(this)) consumer.fetch(room, share, broker.maxMessageBytes);
      return;
    }
    const { ofWorkspace, ofAllPartitions } = WAITING_BYTES;
    const bytes = workspace ? ofWorkspace : Math.floor(ofAllPartitions / broker.partitions);
    consumer.wait(room, bytes, PULL_EXPIRY_MS[broker.clustered ? 'clustered' : 'single']);
  }

  advance(): void {
    this.resume();
  }

  reopen(): void {
    if (this.ended.aborted) return;
    this.detach();
    this.openAgain = true;
    this.opening ??= this.open()
      .catch(() => undefined)
      .finally(() => (this.opening = undefined));
  }

  /** Stops reading, and resolves once no consumer is being made. */
  protected async end(): Promise<void> {
    this.ending.abort();
    this.unsubscribe();
    this.detach();
    await this.opening;
  }

  private detach(): void {
    this.consumer?.close();
    this.consumer = undefined;
    this.pending = undefined;
  }

  private async open(): Promise<void> {
    while (this.openAgain) {
      await sleep(Math.max(0, this.openedAt + REOPEN_INTERVAL_MS - Date.now()));
      await this.broker.persist(async () => {
        this.openAgain = false;
        const info = await this.create();
        this.openedAt = Date.now();
        if (!this.openAgain && !this.ended.aborted) this.attach(info);
      }, this.ended);
    }
  }

  private attach({ name, num_pending, config }: ConsumerInfo): void {
    this.maxBatch = config.max_batch || Infinity;
    const consumer: Consumer = new Consumer(
      this.broker,
      { stream: this.stream, name },
      {
        message: (message) => {
          this.pending = message.pending;
          this.receive(message);
        },
        pullEnded: (end) => this.pullEnded(consumer, end),
      },
      num_pending > 0,
    );
    this.consumer = consumer;
    this.pending = num_pending;
    this.opened();
    this.resume();
  }

  private pullEnded(consumer: Consumer, end: PullEnd): void {
    if (consumer !== this.consumer) return;
    if (end === 'broken') return this.reopen();
    this.resume();
    if (end === 'expired') void this.verify(consumer);
  }

  private async verify(consumer: Consumer): Promise<void> {
    const before = consumer.delivered;
    const suspect = await this.inspect(consumer).catch(() => true);
    if (!suspect) return;
    // What the broker has just reported may still be on its way here.
    await sleep(REOPEN_INTERVAL_MS);
    const isSilent = consumer.pulling && consumer.delivered === before;
    if (consumer === this.consumer && isSilent) this.reopen();
  }

  private async inspect(consumer: Consumer): Promise<boolean> {
    const info = await this.broker.manager.consumers.info(this.stream, consumer.name);
    return info.delivered.consumer_seq !== consumer.delivered || this.isStuck(info);
  }
}
