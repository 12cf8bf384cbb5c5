import type { Clock } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import type { Egress, Outcome } from '@hookjet/egress';
import { type Attempt, deliveryId, type PendingDelivery } from '@hookjet/records';
import { signedHeaders } from '@hookjet/signing';
import type { Faults, Log, Tracing } from '@hookjet/telemetry';
import type { Sender, Sending } from './sender';

interface Dependencies {
  readonly clock: Clock;
  readonly egress: Pick<Egress, 'send' | 'loggedHeaders'>;
  readonly faults: Pick<Faults, 'report'>;
  readonly log: Pick<Log, 'debug' | 'isLevelEnabled'>;
  readonly tracing: Pick<Tracing, 'enabled' | 'record'>;
}

/** Signs a delivery with the endpoint's current secrets, and posts it to its current URL. */
export class HttpSender implements Sender {
  constructor(private readonly uses: Dependencies) {}

  isReady(endpoint: EndpointSnapshot): boolean {
    try {
      endpoint.secrets();
      return true;
    } catch (error) {
      this.uses.faults.report(
        error,
        'deliveries are waiting because a secret cannot be read: check HOOKJET_SECRETS_KEY',
        { endpoint: endpoint.id },
      );
      return false;
    }
  }

  send(
    [pending]: readonly [PendingDelivery],
    endpoint: EndpointSnapshot,
    onSent?: () => void,
  ): Sending {
    const { clock, egress } = this.uses;
    const { profile, url } = endpoint;
    const { signing: keys, credentials } = endpoint.secrets();
    const { delivery, body } = pending;
    const number = pending.progress.attempt;
    const now = clock.now();
    const headers = signedHeaders({ profile, keys, delivery, attempt: number, body, now });
    const requestHeaders = egress.loggedHeaders(headers, credentials);
    const open = { number, startedAt: now, requestHeaders };
    const exchange = egress.send({
      asker: delivery.workspace,
      url,
      headers,
      body,
      rules: profile,
      credentials,
      onSent,
    });
    return {
      attempt: open,
      answer: exchange.outcome.then((outcome) => {
        const attempt = completed(open, outcome, clock.now());
        this.describe(pending, endpoint, attempt);
        return { attempt, outcome };
      }),
      interrupt: () => exchange.interrupt(),
    };
  }

  /** One span and one debug line for each attempt. */
  private describe(pending: PendingDelivery, endpoint: EndpointSnapshot, attempt: Attempt): void {
    const { log, tracing } = this.uses;
    if (!tracing.enabled && !log.isLevelEnabled('debug')) return;
    const { delivery, traceparent } = pending;
    const { startedAt, durationMs = 0, errorCode } = attempt;
    const fields = {
      'hookjet.event.id': delivery.eventId,
      'hookjet.event.type': delivery.eventType,
      'hookjet.endpoint.id': endpoint.id,
      'hookjet.delivery.id': deliveryId(delivery),
      'hookjet.attempt': attempt.number,
      'hookjet.error_code': errorCode,
      'http.response.status_code': attempt.responseStatus,
    };
    const endedAt = startedAt + durationMs;
    tracing.record('hookjet.attempt', traceparent, startedAt, endedAt, fields, !!errorCode);
    log.debug({ ...fields, duration_ms: durationMs }, 'attempt');
  }
}

function completed(open: Attempt, outcome: Outcome, now: number): Attempt {
  return {
    number: open.number,
    startedAt: open.startedAt,
    durationMs: Math.max(0, now - open.startedAt),
    requestHeaders: open.requestHeaders,
    responseStatus: outcome.status,
    responseExcerpt: outcome.excerpt,
    errorCode: outcome.errorCode,
    errorDetail: outcome.errorDetail,
  };
}
