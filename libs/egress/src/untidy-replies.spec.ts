import { createAuthority, issueServerCertificate } from '../../../test/support/certificates';
import { closeEverything, closeLater } from '../../../test/support/leftovers';
import { startProxy } from '../../../test/support/proxy';
import { startRawReceiver } from '../../../test/support/raw-receiver';
import { until } from '../../../test/support/until';
import { Egress } from './egress';

const REPLY = { waitForBody: true, maxBytes: 1000, failWhenLarger: false };
/** Longer than a test may take, so that none passes by waiting for the deadline. */
const RULES = { timeout: 3_600_000, connectTimeout: null, answerTimeout: null, reply: REPLY };
const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 2\r\n\r\nok';
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const CHUNKS = '2\r\nok\r\n0\r\n\r\n';

/** The receiver leaves the connection open after each of these. */
const UNTIDY = {
  '100 Continue first': `HTTP/1.1 100 Continue\r\n\r\n${OK}${BODY}`,
  'several 1xx first': `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102 Wait\r\nContent-Length: 9\r\n\r\nHTTP/1.1 199\n\n${OK}${BODY}`,
  'a 1xx with no blank line': `HTTP/1.1 100 Continue\r\n${OK}${BODY}`,
  'a control byte in a cookie': `${OK}Set-Cookie: a=\x01\x7f\r\n${BODY}`,
  'a NUL in a header': `${OK}X: a\0b\r\n${BODY}`,
  'a CR in a header': `${OK}X: a\rb\r\n${BODY}`,
  'LF line ends': 'HTTP/1.1 200 OK\nContent-Length: 2\n\nok',
  'one LF line end': `${OK}Content-Length: 2\r\n\nok`,
  'a folded header': `${OK}X: a\r\n b\r\nContent-Length:\r\n\t2\r\n\r\nok`,
  'a space before the colon': `${OK}Content-Length : 2\r\n\r\nok`,
  'a header without a colon': `${OK}Warning something\r\n${BODY}`,
  'odd header names': `${OK}N\xe4me: a\r\n: b\r\nA B: c\r\n${BODY}`,
  'spaces in the status line': `HTTP/1.1  200\tOK\r\n${BODY}`,
  'no space before the reason': `HTTP/1.1 200OK\r\n${BODY}`,
  'a lower-case protocol': `http/1.1 200 ok\r\n${BODY}`,
  'another version': `HTTP/2 200\r\n${BODY}`,
  'HTTP/1.0': `HTTP/1.0 200 OK\r\n${BODY}`,
  'leading blank lines': `\r\n\n${OK}${BODY}`,
  'the length twice': `${OK}Content-Length: 2\r\n${BODY}`,
  'two lengths': `${OK}Content-Length: 1\r\n${BODY}`,
  'a length that is no number': `${OK}Content-Length: two\r\n\r\nok`,
  'a negative length': `${OK}Content-Length: -1\r\n\r\nok`,
  'a length and chunks': `${OK}Content-Length: 9999\r\nTransfer-Encoding: chunked\r\n\r\n${CHUNKS}`,
  'an unknown coding': `${OK}Transfer-Encoding: identity\r\n${BODY}`,
  'chunks that are none': `${CHUNKED}ok`,
  'chunks with LF': `${CHUNKED}2\nok\n0\n\n`,
  'a chunk longer than declared': `${CHUNKED}1\r\nok`,
  'no blank line after the chunks': `${CHUNKED}2\r\nok\r\n0\r\n`,
  'a body longer than declared': `${OK}${BODY} and more`,
  'a 90 KB header': `${OK}X: ${'x'.repeat(90_000)}\r\n${BODY}`,
};

/** And closes it after each of these. */
const CUT_SHORT = {
  'a body shorter than declared': [`${OK}Content-Length: 9\r\n\r\nok`, 'ok'],
  'no last chunk': [`${CHUNKED}2\r\nok\r\n`, 'ok'],
  'no length': [`${OK}\r\nok`, 'ok'],
  'a head with no end': [`${OK}Server: x`],
  'only a status': ['HTTP/1.1 200'],
  'CR line ends': ['HTTP/1.1 200 OK\rServer: x\r\r'],
};

const TIDY = {
  'a length': `${OK}${BODY}`,
  'no reason phrase': `HTTP/1.1 200\r\n${BODY}`,
  'chunks with an extension and a trailer': `${CHUNKED}1;a=b\r\no\r\n1\r\nk\r\n0\r\nX: y\r\n\r\n`,
  'HTTP/1.0 and keep-alive': `HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n${BODY}`,
  '250 KB of headers': `${OK}${`X: \xe4${'x'.repeat(1000)}\r\n`.repeat(250)}${BODY}`,
};

const writing = (text) => (socket) => socket.write(text, 'latin1');
const ending = (text) => (socket) => socket.end(text, 'latin1');

let authority, certificate;
beforeAll(async () => {
  authority = await createAuthority();
  certificate = await issueServerCertificate(authority);
});
afterAll(closeEverything);

async function setUp(script, { secure = false, proxied = false, early = false } = {}) {
  const proxy = proxied ? await startProxy() : undefined;
  const settings = { allowNetworks: ['127.0.0.0/8'], dnsServers: [], proxyUrl: proxy?.url };
  const egress = new Egress(settings);
  closeLater(() => (egress.onApplicationShutdown(), proxy?.close()));
  const server = await startRawReceiver(script, { tls: secure ? certificate : undefined, early });
  const credentials = secure ? { tls: { ca: authority.cert } } : undefined;
  const request = { asker: 1, url: server.url, headers: {}, body: Buffer.from('{}'), credentials };
  const send = (fields = {}) => egress.send({ ...request, rules: RULES, ...fields }).outcome;
  return { egress, server, send };
}

const ROUTES = Object.entries({
  plain: {},
  TLS: { secure: true },
  'a proxy': { proxied: true },
  'TLS through a proxy': { secure: true, proxied: true },
});

// The routes run side by side, since some of these replies end only after half a second of quiet.
test.concurrent.each(Object.entries(UNTIDY))('%s: 200, and not reused', async (_name, text) => {
  const good = { status: 200, excerpt: 'ok' };
  await Promise.all(
    ROUTES.map(async ([name, route]) => {
      const { server, send } = await setUp(writing(text), route);
      expect([name, await send(), await send(), server.connections]).toEqual([name, good, good, 2]);
    }),
  );
});

describe.each(ROUTES)('over %s', (_route, route) => {
  test.concurrent.each(Object.entries(CUT_SHORT))('%s: 200', async (_name, [text, excerpt]) => {
    const { send } = await setUp(ending(text), route);
    expect(await send()).toEqual({ status: 200, excerpt });
  });

  test.concurrent.each(Object.entries(TIDY))('%s: 200, and reused', async (_name, text) => {
    const { server, send } = await setUp(writing(text), route);
    const good = { status: 200, excerpt: 'ok' };
    expect([await send(), await send(), server.connections]).toEqual([good, good, 1]);
  });

  test.concurrent('a receiver that closes after each reply, unannounced, fails none', async () => {
    const { server, send } = await setUp(ending(`${OK}${BODY}`), route);
    for (let n = 0; n < 5; n += 1) expect(await send()).toEqual({ status: 200, excerpt: 'ok' });
    expect(server.requests).toHaveLength(5);
  });

  test.concurrent('a close with no TLS farewell ends the body', async () => {
    const script = (socket, _request, plain) => socket.write(`${OK}\r\nok`, () => plain.destroy());
    expect(await (await setUp(script, route)).send()).toEqual({ status: 200, excerpt: 'ok' });
  });

  test.concurrent('a receiver that answers before it reads gets the whole request', async () => {
    const script = (socket) => {
      socket.pause().write(`${OK}Connection: close\r\n${BODY}`);
      setTimeout(() => socket.resume(), 100);
    };
    const { server, send } = await setUp(script, { ...route, early: true });
    expect(await send({ body: Buffer.alloc(12_000_000) })).toEqual({ status: 200, excerpt: 'ok' });
    await until(() => server.requests.length === 1);
  });

  test.concurrent('a refusal that comes before the request is read is not waited on', async () => {
    const script = (socket) => socket.pause().write(`HTTP/1.1 413 Large\r\n${BODY}`);
    const { send } = await setUp(script, { ...route, early: true });
    expect(await send({ body: Buffer.alloc(12_000_000) })).toMatchObject({ status: 413 });
  });
});

test.each([false, true])(
  'a receiver that answers and closes its side gets the whole request (TLS: %s)',
  async (secure) => {
    const script = (socket) => {
      socket.pause().end(`${OK}${BODY}`);
      setTimeout(() => socket.resume(), 100);
    };
    const { server, send } = await setUp(script, { secure, early: true });
    expect(await send({ body: Buffer.alloc(12_000_000) })).toEqual({ status: 200, excerpt: 'ok' });
    await until(() => server.requests.length === 1);
  },
);

test.each([BODY, 'Transfer-Encoding: chunked\r\n\r\n', '\r\nok'])(
  'a 204 with %j is a success, and its connection is not reused',
  async (rest) => {
    const { server, send } = await setUp(writing(`HTTP/1.1 204 No Content\r\n${rest}`));
    expect([await send(), await send()]).toEqual([{ status: 204 }, { status: 204 }]);
    expect(server.connections).toBe(2);
  },
);

test("one reply's surplus that comes late does not spoil the next", async () => {
  const replies = [`${OK}${BODY}`, `ay, HTHTTP/1.1 201 Created\r\n${BODY}`, `${OK}${BODY}`];
  const { server, send } = await setUp((socket) => socket.write(replies.shift()));
  const statuses = [(await send()).status, (await send()).status, (await send()).status];
  expect([statuses, server.connections]).toEqual([[200, 201, 200], 2]);
});

test.each([
  'HTTP/1.1 100 Continue\n\nHTTP/1.1 429\nX: \x01\nretry-after : 7\nRetry-After: 9\n\nslow',
  'HTTP/1.1 429 No\r\nRetry-After:\r\n 7\r\nContent-Length: x\r\n\r\nslow',
])('an untidy failure keeps its Retry-After and its body: %j', async (text) => {
  const { send } = await setUp(ending(text));
  const failed = { errorCode: 'http_429', status: 429, retryAfter: '7', excerpt: 'slow' };
  expect(await send()).toEqual(failed);
});

test.each([
  '220 mail.test ESMTP\r\n',
  '\x15\x03\x03\x00\x02',
  'ok',
  `<p>${OK}`,
  'HTTP/1.1 OK\r\n\r\n',
  'HTTP/1.1 2000 OK\r\n\r\n',
  'HTTP/1.1 020 OK\r\n\r\n',
  'HTTP/1.1 100 Continue\r\n\r\nok',
])('%j is not HTTP, which is known at once', async (text) => {
  const { send } = await setUp(writing(text));
  expect(await send()).toEqual({
    errorCode: 'destination_unreachable',
    errorDetail: 'the answer is not HTTP',
  });
});

test.each(['HTTP/1.1 100 Continue\r\n\r\n', 'HTTP/1.1 20', '\r\n'])(
  '%j and a close is no answer',
  async (text) => {
    const { send } = await setUp(ending(text));
    expect(await send()).toMatchObject({ errorDetail: 'the connection closed without an answer' });
  },
);

test.each([
  ['1xx', '', 'HTTP/1.1 100 Continue\r\n\r\n', { errorDetail: 'too much came before a status' }],
  ['blank lines', '', '\r\n', { errorDetail: 'too much came before a status' }],
  ['headers', OK, 'Content-Length: 1\r\n', { status: 200 }],
  ['bytes in one header', `${OK}X: `, 'x', { status: 200 }],
  ['trailers', `${CHUNKED}0\r\n`, 'X: y\r\n', { status: 200 }],
])('endless %s are cut off', async (_name, start, repeated, outcome) => {
  const { send } = await setUp((socket) => {
    const more = () => socket.write(repeated.repeat(5000), (error) => error || setImmediate(more));
    socket.write(start, more);
  });
  expect(await send()).toMatchObject(outcome);
});

test("the profile's rules for replies hold for untidy ones", async () => {
  const rules = (reply) => ({ rules: { ...RULES, reply: { ...REPLY, ...reply } } });
  const large = await setUp(writing(`${CHUNKED}${'x'.repeat(1001)}`));
  expect(await large.send(rules({ failWhenLarger: true }))).toMatchObject({
    errorCode: 'response_too_large',
  });
  const endless = await setUp(writing('HTTP/1.1 200 OK\n'));
  expect(await endless.send(rules({ waitForBody: false }))).toEqual({ status: 200 });
});

test('a challenge and a token are read from untidy replies', async () => {
  const { egress, server, send } = await setUp((socket, request) => {
    const body = /"challenge":"(\w+)"/.exec(request)?.[1] ?? '{"access_token":"abcd"}';
    socket.write(
      `HTTP/1.1 100 Continue\n\nHTTP/1.1 200\nContent-Length: ${body.length}\n\n${body}`,
    );
  });
  expect(await egress.challenge(server.url, RULES)).toBeUndefined();
  const oauth = { tokenUrl: server.url, clientId: 'id', clientSecret: 'secret' };
  expect(await send({ credentials: { oauth } })).toMatchObject({ status: 200 });
  expect(server.requests.at(-1)).toMatch('authorization: Bearer abcd');
});

test("a request accepts anything, unless the profile's or endpoint's headers say otherwise", async () => {
  const { egress, server, send } = await setUp(writing(`${OK}${BODY}`));
  await send();
  await egress.challenge(server.url, RULES);
  await send({ headers: { ACCEPT: 'text/plain' } });
  await send({ credentials: { headers: { Accept: 'text/html' } } });
  expect(server.requests.map((request) => request.match(/^accept:.*/gim))).toEqual([
    ['accept: */*'],
    ['accept: */*'],
    ['ACCEPT: text/plain'],
    ['Accept: text/html'],
  ]);
});

test.each([{ x: 'a\r\nb: c' }, { x: '\u010a' }, { 'x: a\r\nb': 'c' }])(
  'a header that could break out of its line is never sent: %j',
  async (headers) => {
    const { server, send } = await setUp(writing(`${OK}${BODY}`));
    expect(await send({ headers })).toMatchObject({ errorCode: 'destination_unreachable' });
    expect(server.connections).toBe(0);
  },
);
