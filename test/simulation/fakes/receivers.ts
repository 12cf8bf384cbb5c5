import type { Exchange, Outcome, OutgoingRequest } from '@hookjet/egress';
import type { ProcessClock, Timeline } from './clock';

export interface Reply {
  readonly status: number;
  /** Infinite for a receiver that hangs. */
  readonly ms: number;
  readonly retryAfter?: number;
}

export interface Received {
  readonly endpoint: number;
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
  readonly eventId: string;
  readonly deliveryId: string;
  readonly attempt: number;
  readonly at: number;
  readonly reply: Reply;
  /** When its sender last came out of a freeze. */
  readonly thawedAt: number;
  readonly cameFromOwner: boolean;
  /** When it was answered, timed out or was cut off. */
  endedAt: number;
  succeeded: boolean;
}

interface SendingProcess {
  readonly clock: ProcessClock;
  /** Sending to it throws, as a bug of ours would. */
  readonly brokenEndpoint?: number;
  owns(endpoint: number): boolean;
}

/** The customers' servers. They keep every request for the checks. */
export class Receivers {
  readonly requests: Received[] = [];
  /** By the endpoint's uid. */
  readonly behaviours = new Map<number, () => Reply>();

  constructor(private readonly timeline: Timeline) {}

  egressFor(sender: SendingProcess) {
    return {
      loggedHeaders: () => ({}),
      send: (request: OutgoingRequest): Exchange => {
        const endpoint = Number(request.url.split('/')[3]);
        if (endpoint === sender.brokenEndpoint) throw new TypeError('a planted bug');
        return this.exchange(endpoint, request, sender);
      },
    };
  }

  private exchange(endpoint: number, request: OutgoingRequest, sender: SendingProcess): Exchange {
    const { clock } = sender;
    const { url, headers, body, rules, onSent } = request;
    const reply = this.behaviours.get(endpoint)();
    const at = this.timeline.now;
    const timesOut = reply.ms > rules.timeout;
    const ms = Math.min(reply.ms, rules.timeout);
    const received: Received = {
      ...{ endpoint, url, headers, body, reply, at, endedAt: at + ms, thawedAt: clock.thawsAt },
      cameFromOwner: sender.owns(endpoint),
      eventId: headers['webhook-id'],
      deliveryId: headers['x-delivery'],
      attempt: Number(headers['x-attempt']),
      succeeded: !timesOut && reply.status === 200,
    };
    this.requests.push(received);
    onSent?.();

    let end: (outcome: Outcome) => void;
    const outcome = new Promise<Outcome>((resolve) => (end = resolve));
    clock.after(ms, () => end(timesOut ? { errorCode: 'connection_timeout' } : outcomeOf(reply)));
    const interrupt = () => {
      if (this.timeline.now >= received.endedAt) return;
      Object.assign(received, { endedAt: this.timeline.now, succeeded: false });
      end({ errorCode: 'interrupted' });
    };
    return { outcome, interrupt };
  }
}

function outcomeOf({ status, retryAfter }: Reply): Outcome {
  const errorCode = status === 200 ? undefined : (`http_${status}` as const);
  return { status, errorCode, retryAfter: retryAfter?.toString() };
}
