import { Injectable } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Refusal } from '@hookjet/payload';
import { Log, Metrics } from '@hookjet/telemetry';
import {
  HTTP_STATUS,
  isRefused,
  outageOf,
  type Refused,
  type Result,
  type Transport,
  TRANSPORTS,
} from './result';

/** One line a request: a batch of a thousand bad events must not become a thousand lines. */
const LOGGED_CAUSES = 10;
/** A workspace over its limit may be refused thousands of times a second. */
const LIMIT_LOG_INTERVAL_MS = 1000;

/** Counts what became of each event, and logs why any was refused. */
@Injectable()
export class Tally {
  private readonly accepted: Counter<'transport'>;
  private readonly duplicates: Counter<'transport'>;
  private readonly refusals: Counter<'transport' | 'code'>;
  private readonly loggedLimits = new Set<string>();

  constructor(
    private readonly log: Log,
    metrics: Metrics,
  ) {
    const registers = [metrics.registry];
    this.accepted = new Counter({
      name: 'hookjet_events_accepted_total',
      help: 'Events that were stored',
      labelNames: ['transport'],
      registers,
    });
    this.duplicates = new Counter({
      name: 'hookjet_events_duplicate_total',
      help: 'Events whose id had been seen within the idempotency window',
      labelNames: ['transport'],
      registers,
    });
    this.refusals = new Counter({
      name: 'hookjet_events_refused_total',
      help: 'Events that were refused; a batch that could not be read counts as one',
      labelNames: ['transport', 'code'],
      registers,
    });
    for (const transport of TRANSPORTS) {
      this.accepted.inc({ transport }, 0);
      this.duplicates.inc({ transport }, 0);
      for (const code of Object.keys(HTTP_STATUS)) this.refusals.inc({ transport, code }, 0);
    }
  }

  record(transport: Transport, results: readonly Result[]): void {
    let accepted = 0;
    let duplicates = 0;
    const causes: object[] = [];
    results.forEach((result, index) => {
      if (isRefused(result)) {
        this.refusals.inc({ transport, code: result.code });
        if (causes.length < LOGGED_CAUSES && this.isNews(result))
          causes.push({ index, code: result.code, cause: result.detail });
      } else if (result.duplicate) duplicates++;
      else accepted++;
    });
    if (accepted > 0) this.accepted.inc({ transport }, accepted);
    if (duplicates > 0) this.duplicates.inc({ transport }, duplicates);
    if (causes.length === 0) return;
    const refused = results.length - accepted - duplicates;
    this.log.warn({ transport, refused, causes }, 'Events were refused');
  }

  /** Records the refusal of a whole request, and hands it back. */
  refuse(transport: Transport, refusal: Refused): Refused {
    this.record(transport, [refusal]);
    return refusal;
  }

  /** What a producer is told about an exception. One that is no outage is logged in full. */
  explain(error: unknown): Refused {
    const outage = outageOf(error);
    if (outage) return outage;
    this.log.error({ err: error }, 'An event could not be accepted');
    return new Refusal('INTERNAL_ERROR', 'The event could not be accepted; the log has the cause');
  }

  private isNews({ code, detail }: Refused): boolean {
    if (code !== 'RATE_LIMITED') return true;
    if (this.loggedLimits.has(detail)) return false;
    this.loggedLimits.add(detail);
    setTimeout(() => this.loggedLimits.delete(detail), LIMIT_LOG_INTERVAL_MS).unref();
    return true;
  }
}
