import { Settings } from '@hookjet/settings';
import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { Broker } from './broker';
import { BrokerUnavailable } from './errors';

/** Each stage stops before the next, so that delivery always has room to record and finish work. */
const FULL_AT = { ingest: 0.8, fanout: 0.9 };
const FRESH_FOR_MS = 1000;
/** Writing this share of the limit forces a new reading, however fresh the last one is. */
const STALE_AFTER_SHARE = 0.01;

/** How full the broker is. Readings are taken in the background, and only while someone asks. */
@Injectable()
export class StorageGauge {
  usedBytes = 0;
  /** The lower of our own setting and the NATS account's limit; 0 if there is neither. */
  limitBytes: number;
  private readAt = 0;
  private writtenSince = 0;
  private reading?: Promise<void>;

  constructor(
    private readonly broker: Broker,
    private readonly settings: Settings,
    metrics: Metrics,
  ) {
    this.limitBytes = settings.storageLimit ?? 0;
    broker.onConnected(() => void this.refresh());
    const gauge = (name: string, help: string, value: () => number): void => {
      const metric: Gauge = new Gauge({
        name,
        help,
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

  hasRoom(stage: keyof typeof FULL_AT, bytes: number): boolean {
    this.refreshIfStale();
    if (this.limitBytes > 0 && this.usedBytes >= this.limitBytes * FULL_AT[stage]) return false;
    this.writtenSince += bytes;
    return true;
  }

  /** For new work, whose sender can be told to come back later. */
  requireRoom(bytes: number): void {
    if (!this.hasRoom('ingest', bytes)) {
      throw new BrokerUnavailable('full', 'the broker is nearly out of storage');
    }
  }

  refresh(): Promise<void> {
    this.readAt = Date.now();
    this.writtenSince = 0;
    return (this.reading ??= this.read()
      // The last reading stands until the broker is back.
      .catch(() => undefined)
      .finally(() => (this.reading = undefined)));
  }

  private refreshIfStale(): void {
    const muchWritten =
      this.limitBytes > 0 && this.writtenSince > this.limitBytes * STALE_AFTER_SHARE;
    if (muchWritten || Date.now() - this.readAt > FRESH_FOR_MS) void this.refresh();
  }

  private async read(): Promise<void> {
    const { storage, limits } = await this.broker.manager.getAccountInfo();
    const known = [this.settings.storageLimit ?? 0, limits.max_storage].filter((each) => each > 0);
    this.usedBytes = storage;
    this.limitBytes = known.length > 0 ? Math.min(...known) : 0;
  }
}
