import { createHmac, createSecretKey } from 'node:crypto';
import { Agent } from 'undici';

const TIMEOUT_MS = 15_000;

const agent = new Agent({
  keepAliveTimeout: 60_000,
  headersTimeout: TIMEOUT_MS,
  bodyTimeout: TIMEOUT_MS,
});

/** Does once what would otherwise be done for each request. */
export function prepare(endpoint) {
  const { origin, pathname } = new URL(endpoint.url);
  const key = createSecretKey(endpoint.secret.slice('whsec_'.length), 'base64');
  return { ...endpoint, origin, path: pathname, key };
}

export function signedHeaders({ key }, id, body) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', key)
    .update(`${id}.${timestamp}.`)
    .update(body)
    .digest('base64');
  return {
    'content-type': 'application/json',
    'user-agent': 'Baseline/1.0',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
}

/** Resolves to the status, or 0 if none came. `dispatch` is undici's cheapest way to send. */
export function send({ origin, path }, headers, body) {
  return new Promise((resolve) => {
    let status = 0;
    agent.dispatch(
      { origin, path, method: 'POST', headers, body },
      {
        onConnect() {},
        onHeaders(statusCode) {
          status = statusCode;
          return true;
        },
        onData: () => true,
        onComplete: () => resolve(status),
        onError: () => resolve(0),
      },
    );
  });
}
