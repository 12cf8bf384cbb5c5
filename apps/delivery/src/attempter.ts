import type { EndpointSecrets, EndpointSnapshot } from '@hookjet/directory';
import { Egress, type Exchange, type Outcome } from '@hookjet/egress';
import { type Attempt, deliveryId, type Job } from '@hookjet/records';
import { signedHeaders } from '@hookjet/signing';
import { Faults, Log, Tracing } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { DeliveryMetrics } from './delivery-metrics';
import { RecentAttempts } from './recent-attempts';

export interface OpenAttempt {
  readonly job: Job;
  readonly endpoint: EndpointSnapshot;
  readonly record: Attempt;
  readonly exchange: Exchange;
  /** Whether the log has been told that it is open. */
  announced: boolean;
}

/** Signs and sends one attempt, and reports on it. What happens next is not decided here. */
@Injectable()
export class Attempter {
  readonly recent = new RecentAttempts();

  constructor(
    private readonly egress: Egress,
    private readonly metrics: DeliveryMetrics,
    private readonly tracing: Tracing,
    private readonly log: Log,
    private readonly faults: Faults,
  ) {}

  /** Nothing if this process lacks the key. That is our fault, so the deliveries wait. */
  secretsOf(endpoint: EndpointSnapshot): EndpointSecrets | undefined {
    try {
      return endpoint.secrets();
    } catch (error) {
      this.faults.report(
        error,
        'deliveries are waiting because a secret cannot be read: check HOOKJET_SECRETS_KEY',
        { endpoint: endpoint.id },
      );
      return undefined;
    }
  }

  start(
    job: Job,
    endpoint: EndpointSnapshot,
    { signing, credentials }: EndpointSecrets,
    onSent?: () => void,
  ): OpenAttempt {
    const { profile, url } = endpoint;
    const { delivery, body } = job;
    const { attempt } = job.progress;
    const now = Date.now();
    const headers = signedHeaders({ profile, keys: signing, delivery, attempt, body, now });
    const requestHeaders = this.egress.loggedHeaders(headers, credentials);
    const exchange = this.egress.send({ url, headers, body, rules: profile, credentials, onSent });
    this.recent.add(job);
    const record = { number: attempt, startedAt: now, requestHeaders };
    return { job, endpoint, record, exchange, announced: false };
  }

  conclude(open: OpenAttempt, outcome: Outcome, now: number): Attempt {
    const { number, startedAt, requestHeaders } = open.record;
    const durationMs = Math.max(0, now - startedAt);
    this.metrics.attempted(open.job, startedAt, durationMs, outcome.errorCode);
    if (this.tracing.enabled || this.log.isLevelEnabled('debug')) this.describe(open, outcome, now);
    return {
      number,
      startedAt,
      durationMs,
      requestHeaders,
      responseStatus: outcome.status,
      responseExcerpt: outcome.excerpt,
      errorCode: outcome.errorCode,
      errorDetail: outcome.errorDetail,
    };
  }

  private describe({ job, endpoint, record }: OpenAttempt, outcome: Outcome, now: number): void {
    const fields = {
      'hookjet.event.id': job.delivery.eventId,
      'hookjet.event.type': job.delivery.eventType,
      'hookjet.endpoint.id': endpoint.id,
      'hookjet.delivery.id': deliveryId(job.delivery),
      'hookjet.attempt': record.number,
      'hookjet.error_code': outcome.errorCode,
      'http.response.status_code': outcome.status,
    };
    const failed = outcome.errorCode !== undefined;
    this.tracing.record('hookjet.attempt', job.traceparent, record.startedAt, now, fields, failed);
    this.log.debug({ ...fields, duration_ms: now - record.startedAt }, 'attempt');
  }
}
