import { hash } from 'node:crypto';
import { type LeasedWork, Leases, WakeUps } from '@hookjet/broker';
import { Pairing } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ReaderServices, SourceReader } from './source-reader';
import { type Source, SourceStore } from './source-store';

/** The API's replicas share out this many leases, and a source's name decides which it belongs to. */
const SLOTS = 8;
const POLL_MS = 2000;

const slotOf = (name: string): number => hash('sha1', name, 'buffer').readUInt8() % SLOTS;

/** Runs a reader for each source whose lease this process holds. */
@Injectable()
export class SourceReaders implements OnApplicationBootstrap, OnModuleDestroy {
  private sources = new Map<string, Source>();
  private readonly slots = new Set<number>();
  private readonly readers = new Map<string, SourceReader>();
  private readonly stopping = new Map<string, Promise<void>>();
  private timer?: NodeJS.Timeout;
  private loading?: Promise<void>;
  private isCompeting = false;

  constructor(
    private readonly database: Database,
    private readonly store: SourceStore,
    private readonly pairing: Pairing,
    private readonly leases: Leases,
    private readonly wakeUps: WakeUps,
    private readonly faults: Faults,
    private readonly services: ReaderServices,
  ) {}

  /** Those that this process reads. */
  get own(): Source[] {
    return [...this.readers.values()].map(({ source }) => source);
  }

  onApplicationBootstrap(): void {
    const load = (): void => void this.latest();
    this.timer = setInterval(load, POLL_MS);
    this.wakeUps.on('sources', load);
    this.database.onAvailable(load);
    load();
  }

  /** Never fails. A load that is under way may have missed a change, so another follows it. */
  async latest(): Promise<Source[]> {
    await this.loading;
    await (this.loading ??= this.load().finally(() => (this.loading = undefined)));
    return [...this.sources.values()];
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private async load(): Promise<void> {
    if (!this.database.isUp) return;
    try {
      this.sources = new Map((await this.store.all()).map((source) => [source.name, source]));
      if (this.sources.size > 0) this.compete();
      this.adjust();
    } catch (error) {
      this.faults.report(error, 'Changes to the sources are not seen');
    }
  }

  /** An installation without sources has no leases for them. */
  private compete(): void {
    if (this.isCompeting) return;
    this.isCompeting = true;
    this.pairing.whilePaired(() => this.leases.hold('sources', SLOTS, (slot) => this.take(slot)));
  }

  private take(slot: number): LeasedWork {
    this.slots.add(slot);
    this.adjust();
    const stop = async (): Promise<void> => {
      this.slots.delete(slot);
      this.adjust();
      await Promise.all(this.stopping.values());
    };
    return { stop };
  }

  private adjust(): void {
    const isOurs = (name: string): boolean =>
      this.sources.has(name) && this.slots.has(slotOf(name));
    for (const [name, reader] of this.readers) if (!isOurs(name)) this.stop(name, reader);
    for (const [name, source] of this.sources) {
      const reader = this.readers.get(name);
      if (reader) reader.source = source;
      else if (isOurs(name) && !this.stopping.has(name))
        this.readers.set(name, new SourceReader(source, this.services));
    }
  }

  private stop(name: string, reader: SourceReader): void {
    this.readers.delete(name);
    const stopped = reader.stop().then(() => {
      this.stopping.delete(name);
      this.adjust();
    });
    this.stopping.set(name, stopped);
  }
}
