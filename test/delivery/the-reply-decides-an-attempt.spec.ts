import { createServer } from 'node:net';
import {
  closeLater,
  createAuthority,
  issueServerCertificate,
  sharedHookjet,
  startReceiver,
  until,
} from '../support';
import { startRawReceiver } from '../support/raw-receiver';
import { listenOnFreePort } from '../support/ports';

const { api, authority } = sharedHookjet();
const ONCE = { retry: { delays: [] } };
const TWICE_BRIEFLY = { timeout: '2s', retry: { delays: ['100ms'] } };

const receiverWith = (reply, tls = undefined) => startReceiver({ reply, tls });

async function deliver(url, profile = ONCE) {
  const workspace = await api.createWorkspace({ profile });
  await workspace.createEndpoint({ url });
  await workspace.publish();
  return workspace.waitForDelivery({}, ({ state }) => state === 'succeeded' || state === 'dead');
}

const codesOf = ({ attempts }) => attempts.map((attempt) => attempt.error_code);

test.concurrent.each([201, 202, 204])('%i is a success, with one request', async (status) => {
  const receiver = await receiverWith(status);
  const delivery = await deliver(receiver.url, { retry: { delays: ['10ms'] } });
  expect(delivery).toMatchObject({ state: 'succeeded', attempts: [{ response_status: status }] });
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent.each([
  'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok',
  'HTTP/1.1 200 OK\r\nSet-Cookie: a=\x01\r\nContent-Length: 2\r\n\r\nok',
  'HTTP/1.1 200 OK\nContent-Length: 2\n\nok',
])('the untidy %j is a success', async (text) => {
  const receiver = await startRawReceiver((socket) => socket.write(text));
  expect(await deliver(receiver.url)).toMatchObject({
    state: 'succeeded',
    attempts: [{ response_status: 200, response_excerpt: 'ok' }],
  });
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent('a redirect is a failure, and is not followed', async () => {
  const second = await receiverWith(200);
  const first = await receiverWith({ status: 302, headers: { location: second.url } });
  expect(codesOf(await deliver(first.url))).toEqual(['http_302']);
  expect(second.connections).toBe(0);
});

test.concurrent.each([
  [false, null],
  [true, 'response_too_large'],
])('200 with 5 MB, where fail_when_larger is %s, gives %s', async (strict, code) => {
  const receiver = await receiverWith({ body: Buffer.alloc(5_000_000, 'x') });
  const delivery = await deliver(receiver.url, { ...ONCE, reply: { fail_when_larger: strict } });
  expect(codesOf(delivery)).toEqual([code]);
  expect(delivery.attempts[0].response_excerpt).toMatch(/^x{1024}$/);
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent.each([
  ['a byte at a time is closed by the deadline', 1, '3s'],
  ['a flood is closed by the cap on reading', 50_000, '2m'],
])('200 and then %s, and is a success', async (_name, size, timeout) => {
  const receiver = await receiverWith((_request, response) => {
    const timer = setInterval(() => response.write('x'.repeat(size)), 100);
    response.on('close', () => clearInterval(timer)).flushHeaders();
    return 'hang';
  });
  expect(codesOf(await deliver(receiver.url, { ...ONCE, timeout }))).toEqual([null]);
  await until(() => receiver.openConnections === 0);
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent('no answer ends at the deadline, and is retried', async () => {
  const receiver = await receiverWith(['hang', 200]);
  const delivery = await deliver(receiver.url, TWICE_BRIEFLY);
  expect(codesOf(delivery)).toEqual(['connection_timeout', null]);
  expect(delivery.attempts[0].duration_ms).toBeGreaterThan(1500);
});

test.concurrent('a TLS handshake that never finishes does too', async () => {
  let closed = 0;
  const silent = createServer((socket) => socket.on('close', () => (closed += 1)).resume());
  closeLater(() => silent.close());
  const port = await listenOnFreePort(silent);
  const delivery = await deliver(`https://127.0.0.1:${port}/`, TWICE_BRIEFLY);
  expect(codesOf(delivery)).toEqual(['connection_timeout', 'connection_timeout']);
  await until(() => closed === 2);
});

test.concurrent.each([
  ['an unknown authority', async () => issueServerCertificate(await createAuthority())],
  ['another name', () => issueServerCertificate(authority, ['other.test'])],
])('a certificate of %s is failed_tls', async (_name, certificate) => {
  const receiver = await receiverWith(200, await certificate());
  expect(codesOf(await deliver(receiver.url))).toEqual(['failed_tls']);
  expect(receiver.requests).toEqual([]);
});

test.concurrent('a connection cut without an answer is destination_unreachable', async () => {
  const receiver = await receiverWith('reset');
  expect(codesOf(await deliver(receiver.url))).toEqual(['destination_unreachable']);
});

test.concurrent('a reply that is not text is still logged', async () => {
  const receiver = await receiverWith({ status: 500, body: Buffer.from([0, 0xff, 0x6f, 0x6b]) });
  const { attempts } = await deliver(receiver.url);
  expect(attempts).toMatchObject([{ error_code: 'http_500', response_excerpt: '\ufffd\ufffdok' }]);
});
