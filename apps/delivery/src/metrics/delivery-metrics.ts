import { type Attempt, type DeadReason, type PendingDelivery, timeOf } from '@hookjet/records';
import { Counter, Histogram, type Registry } from 'prom-client';

const DEAD_REASONS: DeadReason[] = ['retries_exhausted', 'expired', 'gone', 'backlog_full'];
const FAILURES = [
  ...['http_3xx', 'http_4xx', 'http_5xx', 'private_uri', 'dns_lookup_failed', 'connection_timeout'],
  ...['destination_unreachable', 'failed_tls', 'response_too_large', 'interrupted'],
];
const SUCCEEDED = { outcome: 'succeeded', error_code: 'none' };

export class DeliveryMetrics {
  readonly dead: Counter<'reason'>;
  readonly cancelled: Counter;
  readonly rateLimited: Counter;
  private readonly attempts: Counter<'outcome' | 'error_code'>;
  private readonly duration: Histogram;
  private readonly firstAttemptDelay: Histogram;
  /** Counted here and handed over at a scrape, which spares each attempt a label lookup. */
  private successes = 0;

  constructor(registry: Registry) {
    const registers = [registry];
    this.attempts = new Counter({
      name: 'hookjet_attempts_total',
      help: 'Attempts, by outcome and error code.',
      labelNames: ['outcome', 'error_code'],
      registers,
      collect: (): void => {
        this.attempts.inc(SUCCEEDED, this.successes);
        this.successes = 0;
      },
    });
    for (const error_code of FAILURES) this.attempts.inc({ outcome: 'failed', error_code }, 0);
    this.duration = new Histogram({
      name: 'hookjet_attempt_duration_seconds',
      help: 'How long attempts took.',
      buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15, 30],
      registers,
    });
    this.firstAttemptDelay = new Histogram({
      name: 'hookjet_first_attempt_delay_seconds',
      help: 'Time from acceptance to the first attempt, any waiting included.',
      buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 60, 300, 3600],
      registers,
    });
    this.dead = new Counter({
      name: 'hookjet_deliveries_dead_total',
      help: 'Deliveries given up, by reason.',
      labelNames: ['reason'],
      registers,
    });
    for (const reason of DEAD_REASONS) this.dead.inc({ reason }, 0);
    this.cancelled = new Counter({
      name: 'hookjet_deliveries_cancelled_total',
      help: 'Waiting deliveries cancelled because their endpoint was turned off or blocked.',
      registers,
    });
    this.rateLimited = new Counter({
      name: 'hookjet_rate_limited_seconds_total',
      help: 'Time that endpoints had work ready and waited for their rate limit.',
      registers,
    });
  }

  attempted({ delivery, progress }: PendingDelivery, attempt: Attempt): void {
    const { startedAt, durationMs = 0, errorCode } = attempt;
    this.duration.observe(durationMs / 1000);
    if (progress.attempt === 1) {
      this.firstAttemptDelay.observe(Math.max(0, startedAt - timeOf(delivery.stamp)) / 1000);
    }
    if (!errorCode) this.successes++;
    else this.attempts.inc({ outcome: 'failed', error_code: errorCode.replace(/\d\d$/, 'xx') });
  }
}
