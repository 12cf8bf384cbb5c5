/** Why a request to a customer's URL failed, in words for that customer. */
export interface FailureWords {
  /** For a table cell. */
  readonly short: string;
  readonly title: string;
  /** What to do about it. */
  readonly text: string;
}

/** A cause that an `error_code` does not tell from others, and what shows it in an `error_detail`. */
interface Cause extends FailureWords {
  readonly sign: RegExp;
}

const TRUST_IT = 'add your authority’s certificate to the endpoint’s TLS settings';
const CRASH =
  'Look in your server’s log for a crash or a restart, and for a proxy that ends requests early.';
const SCHEME = 'If the port expects TLS, the URL must start with https://.';

/** The first that matches holds. Codes are those of Node and OpenSSL. */
const CAUSES: readonly Cause[] = [
  {
    sign: /\b(through the proxy|the proxy answered)\b/,
    short: 'Unreachable',
    title: 'The sender’s proxy could not reach your server',
    text: 'Check that your server is running and listens on the port in the URL. If it does, tell the provider.',
  },
  {
    sign: /\bDEPTH_ZERO_SELF_SIGNED_CERT\b/,
    short: 'Self-signed certificate',
    title: 'The server’s certificate is self-signed',
    text: 'Use one from a public authority, or add this one to the endpoint’s TLS settings as the authority to trust.',
  },
  {
    sign: /\b(SELF_SIGNED_CERT_IN_CHAIN|CERT_UNTRUSTED|CERT_REJECTED|INVALID_CA|CERT_SIGNATURE_FAILURE)\b/,
    short: 'Untrusted certificate',
    title: 'The server’s certificate is from an authority that is not trusted',
    text: `Use one from a public authority, or ${TRUST_IT}.`,
  },
  {
    sign: /\b(UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT(_LOCALLY)?)\b/,
    short: 'Incomplete chain',
    title: 'The server’s certificate chain does not lead to a trusted authority',
    text: `Have the server send its intermediate certificates too: the full chain. If the authority is a private one, ${TRUST_IT}.`,
  },
  {
    sign: /\bCERT_HAS_EXPIRED\b/,
    short: 'Expired certificate',
    title: 'The server’s certificate has expired',
    text: 'Renew it and any expired one in its chain, and have the server load them.',
  },
  {
    sign: /\bCERT_NOT_YET_VALID\b/,
    short: 'Certificate not yet valid',
    title: 'The server’s certificate is not valid yet',
    text: 'Wait for its start date, or use one that is valid today.',
  },
  {
    sign: /\b(ERR_TLS_CERT_ALTNAME_INVALID|HOSTNAME_MISMATCH)\b/,
    short: 'Wrong host name',
    title: 'The server’s certificate is for another host name',
    text: 'Use a name in the URL that the certificate lists, or get a certificate for this name.',
  },
  {
    sign: /_ALERT_CERTIFICATE_REQUIRED\b/,
    short: 'Client certificate needed',
    title: 'The server demands a client certificate',
    text: 'Add a client certificate and its key to the endpoint’s TLS settings, or stop demanding one at this URL.',
  },
  {
    sign: /_ALERT_(UNKNOWN_CA|ACCESS_DENIED|(BAD|UNSUPPORTED)_CERTIFICATE|CERTIFICATE_[A-Z]+)\b/,
    short: 'Client certificate refused',
    title: 'The server refused the client certificate',
    text: 'Check that the one in the endpoint’s TLS settings is in date, and from an authority that your server trusts.',
  },
  {
    // Before TLS 1.3, a missing client certificate has no alert of its own.
    sign: /_ALERT_HANDSHAKE_FAILURE\b/,
    short: 'Handshake refused',
    title: 'The server refused the TLS handshake',
    text: 'If it demands a client certificate, add one to the endpoint’s TLS settings. Otherwise check that it has a certificate for this host name, and offers current ciphers.',
  },
  {
    sign: /_ALERT_PROTOCOL_VERSION\b|\bERR_SSL_UNSUPPORTED_PROTOCOL\b/,
    short: 'TLS too old',
    title: 'The server’s version of TLS is too old',
    text: 'Turn on TLS 1.2 or 1.3.',
  },
  {
    sign: /\bERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)\b/,
    short: 'No TLS on this port',
    title: 'The server does not speak TLS on this port',
    text: 'The URL starts with https://, but the port seems to serve plain HTTP. Correct the port, or turn on TLS there.',
  },
  {
    sign: /\bmust use HTTPS\b/,
    short: 'HTTPS needed',
    title: 'The URL must use HTTPS, since it is sent a secret',
    text: 'Change it to one that starts with https://.',
  },
  {
    sign: /\bthe answer is not HTTP\b|\btoo much came before a status\b/,
    short: 'Not HTTP',
    title: 'The server’s reply is not HTTP',
    text: `Something answers at this port, but not as a web server does. Check the port in the URL. ${SCHEME}`,
  },
  {
    sign: /\bthe connection was refused\b/,
    short: 'Connection refused',
    title: 'The connection was refused',
    text: 'Check that your server is running and listens on the port in the URL, and that no firewall rejects the connection.',
  },
  {
    sign: /\bthe connection was reset\b/,
    short: 'Connection reset',
    title: 'The connection was reset before an answer came',
    text: `${CRASH} A firewall can do this too, and so can a server that wants a client certificate.`,
  },
  {
    sign: /\bclosed without an answer\b/,
    short: 'Closed with no answer',
    title: 'The server closed the connection without an answer',
    text: `${CRASH} ${SCHEME}`,
  },
  {
    sign: /\bthere is no route\b/,
    short: 'No route',
    title: 'There is no route to the server',
    text: 'Check that the host name points to the right address, and that the machine is up.',
  },
  {
    sign: /\bno connection was made in time\b|\bthe connection timed out\b/,
    short: 'Timed out',
    title: 'No connection could be made in time',
    text: 'Check the host name and port, and look for a firewall that drops the connection.',
  },
  {
    sign: /\bhandshake did not finish in time\b/,
    short: 'Timed out',
    title: 'The TLS handshake did not finish in time',
    text: 'Check that the port in the URL serves HTTPS, and that the server is not overloaded.',
  },
  {
    sign: /\bDNS did not answer\b|\((ETIMEOUT|ESERVFAIL|EREFUSED)\)/,
    short: 'DNS failed',
    title: 'DNS gave no answer for the host name',
    text: 'Check that the domain’s name servers are up, and that its DNSSEC records are valid.',
  },
  {
    sign: /\ba header holds a character\b/,
    short: 'Bad header',
    title: 'A header holds a character that HTTP cannot carry',
    text: 'Nothing was sent. Check the endpoint’s own headers, and if they are plain text, tell the provider.',
  },
];

/** By `error_code`, where the detail says no more. */
const KINDS: Readonly<Record<string, FailureWords>> = {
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
    title: 'The server did not answer in time',
    text: 'Answer first and do slow work afterwards. If the request never arrived, look for a firewall that drops it.',
  },
  destination_unreachable: {
    short: 'Unreachable',
    title: 'The server could not be reached',
    text: 'Check that your server is running and listens on the port in the URL, and that no firewall blocks it.',
  },
  failed_tls: {
    short: 'TLS failed',
    title: 'A secure connection could not be made',
    text: 'Check that the certificate is in date, matches the host name and comes with its full chain. For a private authority or mutual TLS, add the certificates to the endpoint.',
  },
  response_too_large: {
    short: 'Reply too large',
    title: 'The server’s reply was too large',
    text: 'Answer with an empty or short body.',
  },
  interrupted: {
    short: 'Interrupted',
    title: 'The attempt was cut off on our side',
    text: 'There is nothing for you to mend. The request may have arrived, so be ready for a repeat.',
  },
};

const UNKNOWN: FailureWords = {
  short: 'Failed',
  title: 'The request failed',
  text: 'Send a test, and if that fails too, tell the provider.',
};

const REFUSED =
  'Check that you verify the signature with the current secret and the raw body, and that no login or firewall stands in front of this URL.';

/** By status, or by its first digit. */
const STATUS_ADVICE: Readonly<Record<string, string>> = {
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

const TOKEN_REQUEST = 'token request: ';
const CREDENTIALS = 'refused the client. Check the endpoint’s client ID and client secret.';
const GRANT = 'does not let this client use the client credentials grant. Allow that there.';

/** By the errors of RFC 6749. */
const TOKEN_REFUSALS: Readonly<Record<string, string>> = {
  invalid_client: CREDENTIALS,
  invalid_grant: CREDENTIALS,
  access_denied: 'denied this client access. Check its rights, and the endpoint’s audience.',
  invalid_scope: 'refused the scope. Check the endpoint’s scope.',
  invalid_request: 'found the request incomplete. It may need a scope or an audience.',
  unauthorized_client: GRANT,
  unsupported_grant_type: GRANT,
};

const inSentence = (title: string): string => title.charAt(0).toLowerCase() + title.slice(1);

function whyNoToken(errorCode: string, detail: string): string {
  const [, status, error = ''] = /^answered (\d+), (.*)/.exec(detail) ?? [];
  if (status === undefined) {
    const { title, text } = explainFailure(errorCode, detail);
    return `At the token URL, ${inSentence(title)}. ${text}`;
  }
  const otherwise = `answered ${status} with no token. Check the endpoint’s token URL, client ID and client secret.`;
  return `Your authorization server ${TOKEN_REFUSALS[error] ?? otherwise}`;
}

/** For an attempt's `error_code` and `error_detail`. */
export function explainFailure(errorCode: string, detail?: string | null): FailureWords {
  if (detail?.startsWith(TOKEN_REQUEST)) {
    return {
      short: 'No OAuth token',
      title: 'No OAuth token could be fetched, so nothing was sent',
      text: whyNoToken(errorCode, detail.slice(TOKEN_REQUEST.length)),
    };
  }
  const status = /^http_(\d+)$/.exec(errorCode)?.[1];
  if (status !== undefined) {
    const advice = STATUS_ADVICE[status] ?? STATUS_ADVICE[status.charAt(0)];
    return {
      short: `HTTP ${status}`,
      title: `Your server answered ${status}`,
      text: advice ?? 'Only a 2xx status counts as success.',
    };
  }
  const { short, title, text } = causeIn(detail ?? '') ?? KINDS[errorCode] ?? UNKNOWN;
  return { short, title, text };
}

const causeIn = (detail: string): Cause | undefined => CAUSES.find(({ sign }) => sign.test(detail));

/** Whether `explainFailure` says all that this detail does. */
export const isExplained = (detail: string): boolean =>
  detail.startsWith(TOKEN_REQUEST) || causeIn(detail) !== undefined;

/** A code of Node or OpenSSL as an `error_detail`: words, then the code for those who search by it. */
export function detailOfCode(code: string): string {
  return `${inSentence(causeIn(code)?.title ?? 'The connection failed')} (${code})`;
}
