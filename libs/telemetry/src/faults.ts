import { type ErrorKind, kindOf } from '@hookjet/errors';
import { Injectable } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Log, type LogFields } from './log';
import { Metrics } from './metrics';

const KINDS: readonly ErrorKind[] = ['own_fault', 'newer_record', 'bad_data'];
const COMPLAINT_INTERVAL_MS = 10_000;

/** Tells the operator of errors that waiting will not mend. Work that stays stuck reports again. */
@Injectable()
export class Faults {
  private readonly counter: Counter<'kind'>;
  private readonly complainedAt = new Map<string, number>();

  constructor(
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.counter = new Counter({
      name: 'hookjet_faults_total',
      help: 'Errors other than outages that held up work, by kind.',
      labelNames: ['kind'],
      registers: [metrics.registry],
    });
    for (const kind of KINDS) this.counter.inc({ kind }, 0);
  }

  /** `consequence` is a fixed sentence. An outage is left to whatever watches the connection. */
  report(error: unknown, consequence: string, fields: LogFields = {}): ErrorKind {
    const kind = kindOf(error);
    if (kind === 'outage') return kind;
    this.counter.inc({ kind });
    const now = Date.now();
    const topic = `${kind} ${consequence}`;
    if (now - (this.complainedAt.get(topic) ?? 0) >= COMPLAINT_INTERVAL_MS) {
      this.complainedAt.set(topic, now);
      this.log.error({ ...fields, kind, err: error }, consequence);
    }
    return kind;
  }
}
