import { setTimeout as sleep } from 'node:timers/promises';
import { Settings } from '@hookjet/settings';
import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { StreamInfo } from 'nats';
import { Gauge } from 'prom-client';
import { Broker } from './broker';
import { BrokerUnavailable } from './errors';
import type { Stream } from './namespace';
import { findServerCapacity } from './server-capacity';
import { HISTORY, SizedStreams } from './sized-streams';
import { type SpareBytes, SpareHistory } from './spare-history';
import { type StorageFacts, storageShare } from './storage-share';
import { WaitingWrites } from './waiting-writes';

/**
 * Each stage stops adding before the next does, so that a full store never refuses a lease or the
 * record that finishes a delivery. History gives way long before any of them.
 */
const FULL_AT = { ingest: 0.8, fanout: 0.9, queues: 0.95 };
type Stage = 'ingest' | 'fanout' | 'queues';

/** One write of `bytes` to each of the streams. */
interface Write {
  readonly streams: readonly Stream[];
  readonly bytes: number;
}

/** For one copy of the messages. */
export interface Room {
  readonly size: number;
  /** What is left before new events are refused, once finished history has gone. */
  readonly free: number;
}

const FRESH_FOR_MS = 1000;
/** Writing this share of the limit forces a new reading, however fresh the last one is. */
const STALE_AFTER_SHARE = 0.01;
/** No write is refused on an older reading. */
const FRESH_FOR_REFUSAL_MS = 25;
/** Of one copy. No burst can take this much between two looks at the storage. */
export const AMPLE_BYTES = 2 ** 30;
export const FULL_PAUSE_MS = 250;
const CAPACITY_FRESH_FOR_MS = 300_000;
const AFTER_FAILED_SEARCH_MS = 10_000;
/** What other accounts hold cannot be seen. After this long we try whether they have made room. */
const REFUSAL_HOLDS_MS = 30_000;

/** How full the broker is. Readings are taken in the background, and only while someone asks. */
@Injectable()
export class StorageGauge {
  /** Of Hookjet's own streams, with every copy. */
  usedBytes = 0;
  /** What they may grow to; 0 if no limit is known. */
  limitBytes: number;
  readonly history: SpareHistory;
  /** As it was known when `usedBytes` was read, so that the two agree. */
  private spare: SpareBytes = new Map();
  private spareBytes = 0;
  private readonly sized: SizedStreams;
  private readonly waiting = new WaitingWrites(
    () => this.refreshForRefusal(),
    () => new BrokerUnavailable('full', 'the broker is nearly out of storage'),
  );
  private readAt = 0;
  /** By this process, and not in `usedBytes` yet. */
  private writtenBytes = 0;
  private writingBytes = 0;
  private reading?: Promise<void>;
  private capacity?: number;
  private capacityStaleAt = 0;
  private refusal?: { usedBytes?: number; at: number };

  constructor(
    private readonly broker: Broker,
    private readonly settings: Settings,
    metrics: Metrics,
  ) {
    this.limitBytes = settings.storageLimit ?? 0;
    this.sized = new SizedStreams(broker.namespace);
    this.history = new SpareHistory(broker);
    broker.onConnected(() => {
      this.capacityStaleAt = 0;
      this.refusal = undefined;
      void this.refresh();
    });
    broker.onFull(() => {
      this.refusal = { at: Date.now() };
      void this.refresh();
    });
    const gauge = (name: string, help: string, value: () => number): void => {
      const metric: Gauge = new Gauge({
        name,
        help,
        aggregator: 'first',
        registers: [metrics.registry],
        collect: (): void => {
          this.refreshIfStale();
          metric.set(value());
        },
      });
    };
    gauge('hookjet_broker_storage_bytes', 'Storage that the streams use.', () => this.usedBytes);
    gauge('hookjet_broker_storage_limit_bytes', 'Its limit, or 0.', () => this.limitBytes);
  }

  /** How much history must go to leave room for new work. */
  get excessBytes(): number {
    const isShort = this.limitBytes > 0 && this.usedBytes >= this.limitBytes * HISTORY.givesWayAt;
    return isShort ? this.usedBytes - this.limitBytes * HISTORY.downTo : 0;
  }

  /** Whether history has to give way, or might within seconds. */
  get mayRunShort(): boolean {
    const { limitBytes, usedBytes, broker } = this;
    const left = limitBytes * HISTORY.givesWayAt - usedBytes;
    return broker.sized || (limitBytes > 0 && left < AMPLE_BYTES * broker.copies);
  }

  /** Likewise for each stream that has a size of its own. */
  get excessByStream(): ReadonlyMap<string, number> {
    return this.sized.excess;
  }

  /** The size that a message should keep to, so that one write cannot overfill a small store. */
  get modestBytes(): number {
    const ofStore = (this.limitBytes * STALE_AFTER_SHARE) / this.broker.copies || Infinity;
    return Math.min(ofStore, this.sized.modestBytes);
  }

  /** Undefined if no limit is known. */
  get room(): Room | undefined {
    this.refreshIfStale();
    const { limitBytes, takenBytes } = this;
    const { copies } = this.broker;
    if (limitBytes === 0) return undefined;
    const free = (limitBytes * FULL_AT.ingest - takenBytes + this.spareBytes) / copies;
    return { size: limitBytes / copies, free };
  }

  /** Undefined unless the stream has a size of its own. */
  roomIn(stream: Stream): Room | undefined {
    const room = this.sized.roomIn(stream);
    return room && { ...room, free: room.free + (this.spare.get(stream.name) ?? 0) };
  }

  /** For new work, whose sender can be told to come back later. It waits only for history to go. */
  ifRoom<Result>(what: Write, write: () => Promise<Result>): Promise<Result> {
    if (this.waiting.isEmpty && this.fitsNewWork(what) === 'now') return this.count(what, write);
    return this.waiting.add({
      fits: () => this.fitsNewWork(what),
      start: () => this.count(what, write),
    });
  }

  /** For accepted work, which waits instead. */
  async whenRoom<Result>(
    what: Write & { stage: Stage; signal: AbortSignal },
    write: () => Promise<Result>,
  ): Promise<Result> {
    const { stage, signal } = what;
    while (!this.hasRoom(stage, what)) await sleep(FULL_PAUSE_MS, undefined, { signal });
    return this.count(what, write);
  }

  /**
   * For a message that takes another's place. It waits only where its stream has a size that it would
   * pass, as when many retries fail at once, because lasting refusals make the process unready.
   */
  async whenItFits<Result>(
    { streams, bytes, signal }: Write & { signal: AbortSignal },
    write: () => Promise<Result>,
  ): Promise<Result> {
    while (!this.sized.fits(streams, bytes)) {
      this.refreshIfStale();
      await sleep(FULL_PAUSE_MS, undefined, { signal });
    }
    const ended = this.sized.count(streams, bytes);
    return write().finally(ended);
  }

  refresh(): Promise<void> {
    this.readAt = Date.now();
    return (this.reading ??= this.read()
      // The last reading stands until the broker is back.
      .catch(() => undefined)
      .finally(() => (this.reading = undefined)));
  }

  refreshForRefusal(): Promise<void> {
    const isFresh = Date.now() - this.readAt < FRESH_FOR_REFUSAL_MS;
    return isFresh ? Promise.resolve(this.reading) : this.refresh();
  }

  private get takenBytes(): number {
    return this.usedBytes + this.writtenBytes + this.writingBytes;
  }

  private hasRoom(stage: Stage, { streams, bytes }: Write): boolean {
    this.refreshIfStale();
    const isShort = this.limitBytes > 0 && this.takenBytes >= this.limitBytes * HISTORY.givesWayAt;
    if (isShort || this.sized.isShort(streams)) this.history.askForRoom();
    if (!this.sized.hasRoom(streams, bytes)) return false;
    return this.limitBytes === 0 || this.takenBytes < this.limitBytes * FULL_AT[stage];
  }

  private fitsNewWork(what: Write): 'now' | 'soon' | 'no' {
    if (!this.sized.takesNewWork) return 'no';
    if (this.hasRoom('ingest', what)) return 'now';
    const wouldFit =
      this.sized.hasRoom(what.streams, what.bytes, this.spare) && (this.room?.free ?? 1) > 0;
    return wouldFit ? 'soon' : 'no';
  }

  private async count<Result>(
    { streams, bytes }: Write,
    write: () => Promise<Result>,
  ): Promise<Result> {
    const allCopies = bytes * streams.length * this.broker.copies;
    const ended = this.sized.count(streams, bytes);
    this.writingBytes += allCopies;
    try {
      return await write();
    } finally {
      ended();
      this.writingBytes -= allCopies;
      this.writtenBytes += allCopies;
    }
  }

  private refreshIfStale(): void {
    const muchWritten =
      (this.limitBytes > 0 && this.writtenBytes > this.limitBytes * STALE_AFTER_SHARE) ||
      this.sized.isStale;
    if (muchWritten || Date.now() - this.readAt > FRESH_FOR_MS) void this.refresh();
  }

  private async read(): Promise<void> {
    const spare = this.history.bytes;
    if (this.broker.sized) await this.sized.read(() => this.listOwnStreams());
    const reserved = this.sized.totalBytes * this.broker.copies;
    const { storageLimit } = this.settings;
    const setting = reserved < (storageLimit ?? Infinity) ? reserved : storageLimit;
    const serverCapacity = setting === undefined ? await this.serverCapacity() : undefined;
    const { writtenBytes } = this;
    const { copies, streamNames } = this.broker;
    const account = await this.broker.manager.getAccountInfo();
    // A cluster's total is up to two seconds old, which will do only while there is plenty of room.
    const mayMislead =
      this.broker.clustered &&
      this.limitBytes > 0 &&
      (this.limitBytes < AMPLE_BYTES * copies ||
        Math.max(this.usedBytes, account.storage) >= this.limitBytes * HISTORY.givesWayAt);
    const own =
      account.streams > streamNames.size || mayMislead
        ? await this.readOwnStreams()
        : { usedBytes: account.storage, servers: copies };

    if (this.refusal && Date.now() - this.refusal.at > REFUSAL_HOLDS_MS) this.refusal = undefined;
    const refusedAt = this.refusal && (this.refusal.usedBytes ??= own.usedBytes);
    this.writtenBytes -= writtenBytes;
    this.usedBytes = own.usedBytes;
    this.spare = spare;
    this.spareBytes = [...spare.values()].reduce((sum, bytes) => sum + bytes, 0) * copies;
    this.limitBytes = storageShare({ ...own, account, copies, serverCapacity, setting, refusedAt });
  }

  private async listOwnStreams(): Promise<StreamInfo[]> {
    const { manager, namespace, streamNames } = this.broker;
    const own: StreamInfo[] = [];
    for await (const info of manager.streams.list(namespace.everySubject)) {
      if (streamNames.has(info.config.name) && info.config.name !== namespace.layout.name)
        own.push(info);
    }
    return own;
  }

  private async readOwnStreams(): Promise<Pick<StorageFacts, 'usedBytes' | 'servers'>> {
    const { copies } = this.broker;
    const servers = new Set<string>();
    let usedBytes = 0;
    for (const { config, state, cluster } of await this.listOwnStreams()) {
      usedBytes += state.bytes * config.num_replicas;
      if (cluster?.leader) servers.add(cluster.leader);
      for (const { name } of cluster?.replicas ?? []) servers.add(name);
    }
    return { usedBytes, servers: Math.max(copies, servers.size) };
  }

  private async serverCapacity(): Promise<number | undefined> {
    if (Date.now() >= this.capacityStaleAt) {
      this.capacityStaleAt = Date.now() + CAPACITY_FRESH_FOR_MS;
      const { manager, namespace } = this.broker;
      // A search that fails must not keep the account from being read.
      this.capacity = await findServerCapacity(manager, namespace).catch(() => {
        this.capacityStaleAt = Date.now() + AFTER_FAILED_SEARCH_MS;
        return this.capacity;
      });
    }
    return this.capacity;
  }
}
