import { connect } from 'node:net';
import {
  createAccount,
  createAuthority,
  issueServerCertificate,
  type Reply,
  startGate,
  startReceiver,
  startSecureReceiver,
  until,
} from '../support';
import { addEndpoint, READY } from './customer';

const LIMIT = 100 * 1024;

/** The first attempt at `url`, under the real profile, and how Faylee's routes report it. */
async function attemptAt(url: string) {
  const account = await createAccount('faylee');
  const endpoint = await addEndpoint(account, { url });
  await account.workspace.publish(READY);
  const latest = await until(async () => {
    const { latest_delivery: delivery } = await endpoint.show();
    return ['succeeded', 'failed'].includes(delivery?.state) && delivery;
  });
  const [{ duration_ms }] = (await endpoint.delivery(latest.state)).attempts;
  return { ...latest, duration_ms };
}

const attemptWith = async (reply: Reply) => attemptAt((await startReceiver({ reply })).url);

test.concurrent.each([
  ['connect', () => startGate(() => undefined)],
  ['answer', async () => (await startReceiver({ reply: 'hang' })).url],
])('a server has 7 seconds to %s', async (_, start) => {
  const attempt = await attemptAt(await start());
  expect(attempt).toMatchObject({ response_code: null, error_code: 'connection_timeout' });
  // The deadline over both is 14 seconds.
  expect(attempt.duration_ms).toBeGreaterThan(6900);
  expect(attempt.duration_ms).toBeLessThan(13_900);
});

test.concurrent('the time to connect is not taken from the time to answer', async () => {
  const receiver = await startSecureReceiver({ reply: { delay: 3700 } });
  const url = await startGate((socket) => {
    const letThrough = () => {
      const inner = connect(receiver.port, '127.0.0.1').on('error', () => undefined);
      socket.pipe(inner).pipe(socket);
    };
    setTimeout(letThrough, 3700);
  });
  const attempt = await attemptAt(url);
  expect(attempt.state).toBe('succeeded');
  expect(attempt.duration_ms).toBeGreaterThan(7000);
});

test.concurrent.each([200, 204, 299])('%i is a success', async (status) => {
  const expected = { state: 'succeeded', response_code: status, error_code: null };
  expect(await attemptWith(status)).toMatchObject(expected);
});

test.concurrent.each([400, 404, 500])('%i is a failure that waits for a retry', async (status) => {
  const expected = { state: 'failed', response_code: status, error_code: `http_${status}` };
  expect(await attemptWith(status)).toMatchObject(expected);
});

test.concurrent.each([302, 307])('%i is a failure, and is not followed', async (status) => {
  const elsewhere = await startReceiver();
  const attempt = await attemptWith({ status, headers: { location: elsewhere.url } });
  expect(attempt.error_code).toBe(`http_${status}`);
  expect(elsewhere.connections).toBe(0);
});

test.concurrent.each([
  ['declared', {}],
  ['chunked', { 'transfer-encoding': 'chunked' }],
])('a %s reply may have 100 KB and no more', async (_, headers) => {
  const withSize = (size: number) => attemptWith({ headers, body: Buffer.alloc(size, 'a') });
  const [full, over] = await Promise.all([withSize(LIMIT), withSize(LIMIT + 1)]);
  expect(full.state).toBe('succeeded');
  expect(over).toMatchObject({ state: 'failed', error_code: 'response_too_large' });
});

test.concurrent('a name that does not resolve is dns_lookup_failed', async () => {
  expect((await attemptAt('https://nowhere.invalid/')).error_code).toBe('dns_lookup_failed');
});

test.concurrent('a connection that is cut is destination_unreachable', async () => {
  expect((await attemptWith('reset')).error_code).toBe('destination_unreachable');
});

test.concurrent('a certificate that nobody trusts is failed_tls', async () => {
  const tls = await issueServerCertificate(await createAuthority());
  const receiver = await startSecureReceiver({ tls });
  expect((await attemptAt(receiver.url)).error_code).toBe('failed_tls');
  expect(receiver.requests).toEqual([]);
});
