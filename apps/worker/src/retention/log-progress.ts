import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, type Logged } from '@hookjet/broker';
import { lastSpareMessages } from '@hookjet/delivery-log';
import { Pairing } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';

const PATIENCE_MS = 500;

/** How far the log has come in each stream. */
@Injectable()
export class LogProgress {
  private known: Logged = new Map();
  private reading?: Promise<unknown>;
  readAt = 0;

  constructor(
    private readonly broker: Broker,
    private readonly database: Database,
    private readonly pairing: Pairing,
    private readonly faults: Faults,
  ) {}

  async read(): Promise<Logged> {
    this.known = await lastSpareMessages(this.pairing, this.database.pool, this.broker.namespace);
    this.readAt = Date.now();
    return this.known;
  }

  /** What the log had before an outage of Postgres can still make room during it. */
  async readOrRecall(): Promise<Logged> {
    if (this.reading) return this.known;
    this.reading = this.read()
      .catch((error: unknown) => this.faults.report(error, "the log's progress is not known"))
      .finally(() => (this.reading = undefined));
    await Promise.race([this.reading, sleep(PATIENCE_MS, undefined, { ref: false })]);
    return this.known;
  }
}
