import { Broker, FactLog } from '@hookjet/broker';
import { type LogStatus, readLogStatus } from '@hookjet/delivery-log';
import { Database, type DisabledReason } from '@hookjet/storage';
import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';

const REASONS: readonly DisabledReason[] = ['manual', 'failing', 'gone'];
const MAX_SIGHTINGS = 1000;

export interface LogReport extends LogStatus {
  lagMessages: number;
  lagSeconds: number;
}

/** How far the log is behind in one partition. */
class Lag {
  last = 0;
  /** When facts were first noticed to exist. They date the lag of a worker that has stopped. */
  private sightings: { sequence: number; at: number }[] = [];

  measure(
    cursor: LogStatus['cursors'][number] | undefined,
    now: number,
  ): { messages: number; seconds: number } {
    const seen = cursor?.seen ?? 0;
    if (this.sightings.length < MAX_SIGHTINGS)
      this.sightings.push({ sequence: this.last, at: now });
    this.sightings = this.sightings.filter(
      ({ sequence }) => sequence > seen && sequence <= this.last,
    );
    const since = Math.min(this.sightings[0]?.at ?? now, cursor?.behind_since ?? now);
    const messages = Math.max(0, this.last - seen);
    return { messages, seconds: messages ? (now - since) / 1000 : 0 };
  }
}

/** How far the log is behind. The API tells, so that it is known while no worker runs. */
@Injectable()
export class LogHealth {
  private stored: LogStatus = {
    cursors: {},
    notices: 0,
    set_aside: 0,
    disabled: null,
  };
  private readonly lags: Lag[] = [];
  private reading: Promise<LogReport> | undefined;

  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    private readonly facts: FactLog,
    metrics: Metrics,
  ) {
    const registers = [metrics.registry];
    const gauge = (name: string, help: string, value: (report: LogReport) => number): void => {
      const collect = async (): Promise<void> => made.set(value(await this.read()));
      const made: Gauge = new Gauge({ name, help, registers, collect });
    };
    gauge('hookjet_projection_lag_messages', 'Facts not yet in the log.', (it) => it.lagMessages);
    gauge('hookjet_projection_lag_seconds', 'How far the log is behind.', (it) => it.lagSeconds);
    gauge('hookjet_notices_waiting', 'Notices that have yet to go out.', (it) => it.notices);
    const disabled: Gauge<'reason'> = new Gauge({
      name: 'hookjet_endpoints_disabled',
      help: 'Endpoints that are turned off, by reason.',
      labelNames: ['reason'],
      registers,
      collect: async (): Promise<void> => {
        const report = await this.read();
        for (const reason of REASONS) disabled.set({ reason }, report.disabled?.[reason] ?? 0);
      },
    });
  }

  /** Never fails: for a server that is away it goes on from the last answer. */
  read(): Promise<LogReport> {
    return (this.reading ??= this.measure().finally(() => (this.reading = undefined)));
  }

  private async measure(): Promise<LogReport> {
    const now = Date.now();
    if (this.broker.connected) {
      const readLast = async (_: unknown, partition: number): Promise<void> => {
        const lag = (this.lags[partition] ??= new Lag());
        lag.last = await this.facts.lastSequence(partition);
      };
      await Promise.allSettled(Array.from({ length: this.broker.partitions }, readLast));
    }
    if (this.database.available) {
      this.stored = await readLogStatus(this.database.pool).catch(() => this.stored);
    }
    const lags = this.lags.map((lag, partition) =>
      lag.measure(this.stored.cursors[partition], now),
    );
    return {
      ...this.stored,
      lagMessages: lags.reduce((sum, { messages }) => sum + messages, 0),
      lagSeconds: Math.max(0, ...lags.map(({ seconds }) => seconds)),
    };
  }
}
