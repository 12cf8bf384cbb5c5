import type { Delivery, DeliveryState } from '../api/types';
import type { Explanation } from '../ui/notice';
import type { StatusProps } from '../ui/values';

export const STATES: Record<DeliveryState, StatusProps> = {
  succeeded: { tone: 'good', label: 'Succeeded' },
  failed: { tone: 'warn', label: 'Retrying' },
  dead: { tone: 'bad', label: 'Failed' },
  pending: { tone: 'info', label: 'Waiting' },
  delivering: { tone: 'info', label: 'Sending' },
  cancelled: { tone: 'idle', label: 'Cancelled' },
};

interface Failure extends Explanation {
  /** For a table cell. */
  readonly short: string;
}

const CONNECTION_FAILURES: Record<string, Failure> = {
  private_uri: {
    short: 'Private address',
    title: 'The URL points to a private address',
    text: 'Webhooks go only to public addresses. Use a public host name, or a tunnel while you develop.',
  },
  dns_lookup_failed: {
    short: 'Unknown host',
    title: 'The host name could not be found',
    text: 'Check the spelling of the URL, and that the name has a public DNS record.',
  },
  connection_timeout: {
    short: 'Timed out',
    title: 'Your server did not answer in time',
    text: 'Answer first and do slow work afterwards. If the request never arrived, look for a firewall that drops it.',
  },
  destination_unreachable: {
    short: 'Unreachable',
    title: 'The connection was refused or cut',
    text: 'Check that your server is running and listens on the port in the URL, and that no firewall blocks it.',
  },
  failed_tls: {
    short: 'TLS failed',
    title: 'A secure connection could not be made',
    text: 'Check that the certificate is in date, matches the host name and comes with its full chain. For a private authority or mutual TLS, add the certificates to the endpoint.',
  },
  response_too_large: {
    short: 'Reply too large',
    title: 'Your server’s reply was too large',
    text: 'Answer with an empty or short body. Only the status matters.',
  },
  interrupted: {
    short: 'Interrupted',
    title: 'The attempt was cut off on our side',
    text: 'There is nothing for you to mend. The request may have arrived, so be ready for a repeat.',
  },
};

const REFUSED =
  'Check that you verify the signature with the current secret and the raw body, and that no login or firewall stands in front of this URL.';

/** By status, or by its first digit. */
const ADVICE: Record<string, string> = {
  3: 'Redirects are not followed. Change the endpoint’s URL to the final address: look for a missing https, www or trailing slash.',
  4: 'It rejected the request. Its reply, or its own log, should say why.',
  401: REFUSED,
  403: REFUSED,
  404: 'It has nothing at this path. Check the endpoint’s URL, and that the route is deployed.',
  405: 'This path does not accept POST requests. Add a POST handler, or correct the URL.',
  410: 'That says the URL is gone for good. Correct the URL, and check that the endpoint is still on.',
  413: 'The body is larger than it accepts. Raise the limit in your server or proxy.',
  415: 'It must accept the content type application/json.',
  429: 'It is getting more requests than it wants. Give the endpoint a rate limit, and deliveries will queue instead.',
  5: 'The server seems to be down or overloaded. Check that it is running, and that any proxy in front can reach it.',
  500: 'Your handler hit an error. Look in its log at the time of the attempt.',
};

const NO_TOKEN: Failure = {
  short: 'No OAuth token',
  title: 'No OAuth token could be fetched',
  text: 'Your authorization server gave none, so the request was not sent. Check the endpoint’s token URL, client ID and client secret.',
};

export function explainFailure(errorCode: string, detail?: string | null): Failure {
  // The code is then about the token server, and its usual advice would mislead.
  if (detail?.startsWith('token request:')) return NO_TOKEN;
  const status = /^http_(\d+)$/.exec(errorCode)?.[1];
  if (status === undefined) {
    return CONNECTION_FAILURES[errorCode] ?? { short: errorCode, title: errorCode };
  }
  return {
    short: `HTTP ${status}`,
    title: `Your server answered ${status}`,
    text: ADVICE[status] ?? ADVICE[status.charAt(0)] ?? 'Only a 2xx status counts as success.',
  };
}

/** What an attempt, or a delivery's last one, came to, in a word or two. */
export function resultOf(
  last: Pick<Delivery, 'error_code' | 'response_status'> & { error_detail?: string | null },
): string | null {
  if (last.error_code) return explainFailure(last.error_code, last.error_detail).short;
  return last.response_status ? `HTTP ${last.response_status}` : null;
}

export const GIVEN_UP: Record<NonNullable<Delivery['dead_reason']>, string> = {
  retries_exhausted: 'None. Every retry was used.',
  expired: 'None. The time for retries ran out.',
  gone: 'None. A 410 answer ends the retries.',
  backlog_full: 'None. The endpoint’s queue was too long or too old.',
  lost: 'None. It was lost in a fault on the sending side, and can be sent again.',
};

export const WAITING: Record<NonNullable<Delivery['waiting_for']>, string> = {
  rate_limit: 'When the rate limit allows',
  pause: 'When the endpoint answers again. It is paused after many failures.',
  order: 'After the earlier events, as this endpoint receives them in order',
  retry_after: 'After the wait that the endpoint asked for with Retry-After',
  suspension: 'When sending is resumed. It is suspended, and this delivery waits.',
};
