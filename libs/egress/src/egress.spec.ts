import { randomBytes } from 'node:crypto';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { TLSSocket } from 'node:tls';
import { createAuthority, issueServerCertificate } from '../../../test/support/certificates';
import { startProxy } from '../../../test/support/proxy';
import { startReceiver } from '../../../test/support/receiver';
import { startResolver } from '../../../test/support/resolver';
import { Egress } from './egress';

const REPLY = { waitForBody: true, maxBytes: 1000, failWhenLarger: false };
const RULES = { timeout: 20_000, connectTimeout: null, answerTimeout: null, reply: REPLY };

let dns, egress, cleanUps;
const egressWith = (settings = {}) => {
  const made = new Egress({
    allowNetworks: ['127.0.0.0/8'],
    dnsServers: [dns.address],
    ...settings,
  });
  cleanUps.push(() => made.onApplicationShutdown());
  return made;
};
const closedLater = (server) => (cleanUps.push(() => server.close()), server);
const receiver = async (reply = 200) => closedLater(await startReceiver({ reply }));
const start = (url, rules = {}, credentials = undefined) =>
  egress.send({
    asker: 1,
    url,
    headers: {},
    body: Buffer.from('{}'),
    rules: { ...RULES, ...rules },
    credentials,
  });
const send = (...args) => start(...args).outcome;
const eventually = async (condition) => {
  while (!condition()) await sleep(10);
};

beforeEach(async () => {
  cleanUps = [];
  dns = closedLater(await startResolver());
  egress = egressWith();
});
afterEach(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

describe('connections', () => {
  test('one serves requests in turn, and none waits behind hanging ones', async () => {
    const server = await receiver(({ target }) => (target === '/hang' ? 'hang' : 200));
    const hanging = Array.from({ length: 200 }, () => start(`${server.origin}/hang`));
    await server.waitFor(200);
    for (let n = 0; n < 3; n += 1) expect(await send(server.url)).toEqual({ status: 200 });
    expect(server.connections).toBe(201);

    hanging.forEach((exchange) => exchange.interrupt());
    expect(await hanging[0].outcome).toMatchObject({ errorCode: 'interrupted' });
    await eventually(() => server.openConnections <= 1);
  });

  test('a burst of TLS requests that hang all get a connection, unless they are interrupted', async () => {
    const authority = await createAuthority();
    const tls = await issueServerCertificate(authority);
    const server = closedLater(
      await startReceiver({ tls, reply: ({ target }) => (target === '/hang' ? 'hang' : 200) }),
    );
    const credentials = { tls: { ca: authority.cert } };
    const hanging = Array.from({ length: 30 }, () =>
      start(`${server.origin}/hang`, {}, credentials),
    );
    hanging.splice(20).forEach((exchange) => exchange.interrupt());

    expect(await send(server.url, {}, credentials)).toEqual({ status: 200 });
    await server.waitFor(21);
    expect(server.connections).toBe(21);
    hanging.forEach((exchange) => exchange.interrupt());
  });

  test('an idle one is closed', async () => {
    const server = await receiver({
      headers: { connection: 'keep-alive', 'keep-alive': 'timeout=2' },
    });
    server.server.keepAliveTimeout = 0;
    await send(server.url);
    await eventually(() => server.openConnections === 0);
    expect(await send(server.url)).toEqual({ status: 200 });
  });

  test('one that the receiver has just closed costs nothing', async () => {
    const server = await receiver();
    await send(server.url);
    server.server.closeIdleConnections();
    expect(await send(server.url)).toEqual({ status: 200 });
    expect([server.requests.length, server.connections]).toEqual([2, 2]);
  });

  test.each([false, true])(
    'a request read and dropped is not repeated (TLS: %s)',
    async (secure) => {
      const authority = await createAuthority();
      const tls = secure ? await issueServerCertificate(authority) : undefined;
      const server = closedLater(await startReceiver({ tls, reply: [200, 'reset', 200] }));
      await send(server.url, {}, { tls: { ca: authority.cert } });
      const { errorCode } = await send(server.url, {}, { tls: { ca: authority.cert } });
      expect([errorCode, server.requests.length]).toEqual(['destination_unreachable', 2]);
      expect(server.connections).toBe(1);
    },
  );

  test('a reset after a quiet spell is taken as stale, and the request goes again', async () => {
    const server = await receiver();
    await send(server.url);
    await sleep(1100);
    server.replyWith((_request, response) => {
      server.replyWith(200);
      response.socket.resetAndDestroy();
      return 'hang';
    });
    expect(await send(server.url)).toEqual({ status: 200 });
  });

  test('a large body goes to TLS a piece at a time, and arrives whole', async () => {
    const authority = await createAuthority();
    const server = closedLater(
      await startReceiver({ tls: await issueServerCertificate(authority) }),
    );
    const write = jest.spyOn(TLSSocket.prototype, 'write');
    cleanUps.push(() => write.mockRestore());
    const waiting = [];
    write.mockImplementation(function (...args) {
      waiting.push(this.writableLength + args[0].length);
      return Socket.prototype.write.apply(this, args);
    });
    const body = Buffer.from(randomBytes(500_001).toString('hex'));
    const credentials = { tls: { ca: authority.cert } };
    const request = { asker: 1, url: server.url, headers: {}, body, rules: RULES, credentials };
    for (const n of [0, 1]) {
      expect(await egress.send(request).outcome).toEqual({ status: 200 });
      expect(server.requests[n].text === body.toString()).toBe(true);
    }
    expect(server.connections).toBe(1);
    expect(waiting.length).toBeGreaterThan(60);
    expect(Math.max(...waiting)).toBeLessThan(34_000);
  });

  test('an interrupt before the connection sends nothing', async () => {
    const server = await receiver();
    const exchange = start(`${server.origin}/never`);
    exchange.interrupt();
    expect(await exchange.outcome).toMatchObject({ errorCode: 'interrupted' });
    await send(server.url);
    expect(server.connections).toBe(1);
  });

  test('an address literal is checked at connect too', async () => {
    const server = await receiver();
    egress = egressWith({ allowNetworks: [] });
    expect(await send(server.url)).toMatchObject({ errorCode: 'private_uri' });
    expect(server.connections).toBe(0);
  });

  test('a tunnel through a proxy is kept and reused', async () => {
    const [server, proxy] = [await receiver(), closedLater(await startProxy())];
    egress = egressWith({ proxyUrl: proxy.url });
    const url = `http://a.test:${server.port}`;
    expect([await send(url), await send(url)]).toEqual([{ status: 200 }, { status: 200 }]);
    expect(proxy.tunnels).toEqual([`127.0.0.1:${server.port}`]);
  });

  test('a proxy can be given by name', async () => {
    const [proxy, server] = [closedLater(await startProxy()), await receiver()];
    egress = egressWith({ proxyUrl: proxy.url.replace('127.0.0.1', 'localhost') });
    const outcomes = await Promise.all([send(server.url), send(server.url)]);
    expect(outcomes).toEqual([{ status: 200 }, { status: 200 }]);
  });

  test("a proxy's refusal is named without its address", async () => {
    const [server, proxy] = [await receiver(), closedLater(await startProxy())];
    egress = egressWith({ proxyUrl: proxy.url.replace('word', 'wrong') });
    expect(await send(server.url)).toEqual({
      errorCode: 'destination_unreachable',
      errorDetail: 'the proxy answered 407',
    });
    expect(server.connections).toBe(0);
  });
});

describe('a family of addresses that DNS gives late', () => {
  /** Long enough for the other family to be tried alone, though the outcome is the same if not. */
  const late = (type) => void sleep(200).then(dns.hold(type));

  test.each([
    ['AAAA', '::ffff:127.0.0.3', '127.0.0.2'],
    ['A', '127.0.0.3', '::ffff:127.0.0.2'],
  ])('%s is used by the same attempt when the other fails', async (type, good, refusing) => {
    const server = closedLater(await startReceiver({ address: '127.0.0.3' }));
    dns.set('a.test', [good, refusing], 60);
    late(type);
    expect(await send(`http://a.test:${server.port}`)).toEqual({ status: 200 });
  });

  test('must pass the guard too', async () => {
    const server = closedLater(await startReceiver({ address: '127.0.0.3' }));
    egress = egressWith({ allowNetworks: ['127.0.0.2/32'] });
    dns.set('a.test', ['127.0.0.2', '::ffff:127.0.0.3']);
    const url = `http://a.test:${server.port}`;
    late('AAAA');
    expect(await send(url)).toMatchObject({ errorCode: 'private_uri' });
    late('AAAA');
    expect(await egress.checkUrl(url, { maxLength: 99, forbiddenSuffixes: [] })).toMatchObject({
      fault: { code: 'private_uri' },
    });
    expect(server.connections).toBe(0);
  });

  test.each(['A', 'AAAA'])('%s is not waited for when the other works', async (type) => {
    const server = await receiver();
    dns.set('a.test', ['127.0.0.1', '::ffff:127.0.0.1']);
    dns.hold(type);
    expect(await send(`http://a.test:${server.port}`, { timeout: 5000 })).toEqual({ status: 200 });
  });
});

describe('replies', () => {
  const unfinished = (_request, response) => (response.write('begun'), 'hang');

  test("the profile's shorter deadlines apply inside the long one", async () => {
    const [server, timeout] = [await receiver('hang'), 3_600_000];
    dns.set('slow.test', 'hang');
    expect(
      await send(`http://slow.test:${server.port}`, { timeout, connectTimeout: 50 }),
    ).toMatchObject({
      errorCode: 'dns_lookup_failed',
    });
    expect(await send(server.url, { timeout, answerTimeout: 50 })).toMatchObject({
      errorCode: 'connection_timeout',
    });
  });

  test('a body that is not waited for does not hold the outcome or the socket', async () => {
    const server = await receiver(unfinished);
    const rules = { timeout: 3_600_000, reply: { ...REPLY, waitForBody: false } };
    expect(await send(server.url, rules)).toEqual({ status: 200, excerpt: 'begun' });
    await eventually(() => server.openConnections === 0);
  });

  test('a body at the limit passes, and one byte more fails where the profile says so', async () => {
    const chunked = { 'transfer-encoding': 'chunked' };
    const server = await receiver([
      { body: 'x'.repeat(1000) },
      { body: 'x'.repeat(1001) },
      { body: 'x'.repeat(1001), headers: chunked },
    ]);
    const rules = { reply: { ...REPLY, failWhenLarger: true } };
    const codes = [];
    for (let n = 0; n < 3; n += 1) codes.push((await send(server.url, rules)).errorCode);
    expect(codes).toEqual([undefined, 'response_too_large', 'response_too_large']);
  });

  test('early hints are passed over, and an answer that is not HTTP fails', async () => {
    const server = await receiver((_request, response) => {
      response.writeEarlyHints({ link: '</a>; rel=preload' });
      return { status: 429, headers: { 'Retry-After': '7' } };
    });
    expect(await send(server.url)).toEqual({ errorCode: 'http_429', status: 429, retryAfter: '7' });
    server.replyWith((_request, response) => (response.socket.write('220 mail\r\n'), 'hang'));
    expect(await send(server.url)).toMatchObject({ errorDetail: 'the answer is not HTTP' });
  });

  test('a challenge passes only when it is echoed as the body of a 2xx', async () => {
    const server = await receiver();
    const faultWith = (reply) => {
      server.replyWith((request) => reply(request.json().challenge));
      return egress.challenge(server.url, { timeout: 20_000 });
    };
    expect(await faultWith((text) => ({ status: 201, body: `${text}\n` }))).toBeUndefined();
    expect(await faultWith((text) => ({ body: JSON.stringify(text) }))).toMatch('without the');
    expect(await faultWith((text) => ({ status: 500, body: text }))).toMatch('answered 500');
    expect(await faultWith(() => 204)).toMatch('answered 204');
    expect(await faultWith((text) => ({ status: 205, body: text }))).toMatch('answered 205');
  });
});

test("one workspace's names and token servers that hang do not hold up another's request", async () => {
  const server = await receiver({ body: '{"access_token":"abcd"}' });
  const silent = await receiver('hang');
  const at = (name) => server.url.replace('127.0.0.1', name);
  const grant = (tokenUrl, n) => ({ oauth: { tokenUrl, clientId: `${n}`, clientSecret: 's' } });
  const crowd = (from) =>
    Array.from({ length: 500 }, (_, n) => {
      const name = `slow${from + n}.test`;
      dns.set(name, 'hang');
      if (n % 10 === 0) return start(server.url, {}, grant(silent.url, from + n));
      return n % 2 === 0 ? start(at(name)) : start(server.url, {}, grant(at(name), n));
    });
  const request = { asker: 2, url: server.url, headers: {}, body: Buffer.from('{}'), rules: RULES };

  const earlier = crowd(0);
  const quiet = egress.send({ ...request, credentials: grant(at('quiet.test'), 0) });
  const later = crowd(500);
  expect(await quiet.outcome).toMatchObject({ status: 200 });
  const names = dns.queries.filter(({ type }) => type === 'A').map(({ name }) => name);
  expect(names.slice(0, 49)).toContain('quiet.test');
  for (const exchange of [...earlier, ...later]) exchange.interrupt();
});

describe('access tokens', () => {
  const grantAt = ({ url }) => ({ oauth: { tokenUrl: url, clientId: 'id', clientSecret: 's:&' } });
  const issuing = async (fields = {}) => {
    const server = await receiver(() => ({
      body: JSON.stringify({ access_token: `token-${server.requests.length}`, ...fields }),
    }));
    return server;
  };

  test('many requests share one token, and one renewal', async () => {
    const issuer = await issuing();
    const server = await receiver(({ headers }) =>
      headers.authorization.endsWith('-2') ? 200 : 401,
    );
    const sent = Array.from({ length: 20 }, () => send(server.url, {}, grantAt(issuer)));
    expect(await Promise.all(sent)).toEqual(Array(20).fill({ status: 200 }));
    expect(issuer.requests).toHaveLength(2);
  });

  test("an endpoint's authority is trusted for its own token server, and for no other's", async () => {
    const [authority, other] = [await createAuthority(), await createAuthority()];
    const tls = await issueServerCertificate(authority);
    const issuer = closedLater(
      await startReceiver({ tls, reply: { body: '{"access_token":"abcd"}' } }),
    );
    const { url } = await receiver();
    const trusting = ({ cert }) => send(url, {}, { ...grantAt(issuer), tls: { ca: cert } });
    expect(await trusting(authority)).toEqual({ status: 200 });
    expect(await trusting(other)).toMatchObject({ errorCode: 'failed_tls' });
    expect(await send(url, {}, { ...grantAt(issuer), tls: {} })).toMatchObject({
      errorCode: 'failed_tls',
    });
  });

  test('an expired token is not used again', async () => {
    const [issuer, server] = [await issuing({ expires_in: 0 }), await receiver()];
    await send(server.url, {}, grantAt(issuer));
    await send(server.url, {}, grantAt(issuer));
    expect(server.requests[1].headers.authorization).toBe('Bearer token-2');
  });

  test('the secret goes in the form when Basic is refused', async () => {
    const issuer = await receiver([401, { body: '{"access_token":"abcd"}' }]);
    expect(await send((await receiver()).url, {}, grantAt(issuer))).toEqual({ status: 200 });
    expect(issuer.requests[1].text).toMatch('client_id=id&client_secret=s%3A%26');
  });

  test.each([
    [410, 'destination_unreachable'],
    [{ body: '{"access_token":"a\\r\\nb"}' }, 'destination_unreachable'],
    [{ body: 'null' }, 'destination_unreachable'],
  ])("a token server's %j is not taken for the endpoint's answer", async (reply, errorCode) => {
    const server = await receiver();
    const outcome = await send(server.url, {}, grantAt(await receiver(reply)));
    expect(outcome).toEqual({ errorCode, errorDetail: expect.stringMatching(/^token request/) });
    expect(server.connections).toBe(0);
  });

  test('waiting for a token ends at the deadline, or when interrupted', async () => {
    const [grant, server] = [grantAt(await receiver('hang')), await receiver()];
    const patient = start(server.url, { timeout: 3_600_000 }, grant);
    expect(await send(server.url, { timeout: 50 }, grant)).toMatchObject({
      errorCode: 'connection_timeout',
    });
    patient.interrupt();
    expect(await patient.outcome).toMatchObject({ errorCode: 'interrupted' });
  });
});
