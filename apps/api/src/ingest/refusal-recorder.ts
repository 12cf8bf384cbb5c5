import { setTimeout as sleep } from 'node:timers/promises';
import { kindOf } from '@hookjet/errors';
import {
  Database,
  type Grounds,
  type KeptRefusal,
  type NewRefusal,
  type ProducerMessage,
  RefusalWriter,
} from '@hookjet/storage';
import { Faults, Log, Metrics } from '@hookjet/telemetry';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Counter } from 'prom-client';
import type { Call } from './call';
import { refusalIn } from './grounds';

const WRITE_AFTER_MS = 200;
/** A workspace over its limit may be refused thousands of times a second, and each is counted anyway. */
const NOTED_A_MINUTE = { ofKind: 2000, ofAll: 20_000 };
/** What waits in memory for Postgres, or for room there. */
const WAITING = { noted: 20_000, keptBytes: 64 * 2 ** 20, bytesEach: 1024 };
const A_WRITE = { rows: 1000, bytes: 8 * 2 ** 20 };
const STOP_TIMEOUT_MS = 3000;

const sizeOf = ({ message }: KeptRefusal): number => message.body.length + WAITING.bytesEach;

/** Writes the refusals of requests to Postgres, which no request waits for. */
@Injectable()
export class RefusalRecorder implements OnApplicationShutdown {
  private readonly noted: NewRefusal[] = [];
  private kept: KeptRefusal[] = [];
  private keptBytes = 0;
  private minute = { endsAt: 0, all: 0, byKind: new Map<string, number>() };
  private timer?: NodeJS.Timeout;
  private writing?: Promise<void>;
  private readonly lost: Counter;

  constructor(
    private readonly database: Database,
    private readonly writer: RefusalWriter,
    private readonly log: Log,
    private readonly faults: Faults,
    metrics: Metrics,
  ) {
    this.lost = new Counter({
      name: 'hookjet_refusals_lost_total',
      help: 'Messages that got no answer, and were neither accepted nor kept as refusals',
      registers: [metrics.registry],
    });
  }

  /** For one that its producer is told of. */
  note(call: Call, grounds: Grounds): void {
    if (this.noted.length >= WAITING.noted || !this.isWithinBound(grounds)) return;
    this.noted.push(refusalIn(call, { ...grounds, recipients: undefined }));
    this.writeSoon();
  }

  /** For one that has no other copy. */
  keep(call: Call, grounds: Grounds, message: ProducerMessage): void {
    const refusal = { ...refusalIn(call, grounds), message };
    if (this.keptBytes + sizeOf(refusal) > WAITING.keptBytes) return this.countLost();
    this.kept.push(refusal);
    this.keptBytes += sizeOf(refusal);
    this.writeSoon();
  }

  countLost(): void {
    this.lost.inc();
  }

  /** By now the transports have closed, and the database, whose module is global, has not. */
  async onApplicationShutdown(): Promise<void> {
    const written = Promise.resolve(this.writing).then(() => this.write());
    await Promise.race([written, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })]);
    if (this.kept.length === 0) return;
    this.log.error({ events: this.kept.length }, 'EVENTS LOST: refusals could not be kept');
  }

  private isWithinBound({ workspace, code }: Grounds): boolean {
    if (Date.now() >= this.minute.endsAt)
      this.minute = { endsAt: Date.now() + 60_000, all: 0, byKind: new Map() };
    const kind = `${code} ${workspace}`;
    const count = this.minute.byKind.get(kind) ?? 0;
    if (count >= NOTED_A_MINUTE.ofKind || this.minute.all >= NOTED_A_MINUTE.ofAll) return false;
    this.minute.byKind.set(kind, count + 1);
    this.minute.all++;
    return true;
  }

  private writeSoon(afterMs = WRITE_AFTER_MS): void {
    this.timer ??= setTimeout(() => {
      this.writing = this.write().then(() => {
        this.timer = undefined;
        if (this.noted.length + this.kept.length > 0) this.writeSoon(5 * WRITE_AFTER_MS);
      });
    }, afterMs).unref();
  }

  private async write(): Promise<void> {
    if (!this.database.available) return;
    try {
      await this.writeKept();
      while (this.noted.length > 0) await this.writeNoted();
    } catch (error) {
      this.faults.report(error, 'Refusals are not being recorded');
    }
  }

  private async writeKept(): Promise<void> {
    while (this.kept.length > 0) {
      let bytes = 0;
      const some = this.kept
        .slice(0, A_WRITE.rows)
        .filter((refusal) => (bytes += sizeOf(refusal)) - sizeOf(refusal) < A_WRITE.bytes);
      const origins = await this.writer.keep(some);
      this.kept = this.kept.filter(({ message }) => !origins.has(message.origin));
      this.keptBytes = this.kept.reduce((sum, refusal) => sum + sizeOf(refusal), 0);
      if (origins.size < some.length) return;
    }
  }

  private async writeNoted(): Promise<void> {
    const some = this.noted.splice(0, A_WRITE.rows);
    await this.writer.add(some).catch((error: unknown) => {
      if (kindOf(error) === 'outage') this.noted.unshift(...some);
      throw error;
    });
  }
}
