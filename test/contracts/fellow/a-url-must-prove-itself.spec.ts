import { ProfileBook } from '@hookjet/profiles';
import { AddressRules } from '../../../libs/egress/src/address-rules';
import { Guard } from '../../../libs/egress/src/guard';
import {
  Api,
  createAuthority,
  issueServerCertificate,
  startHookjet,
  startReceiver,
  startSecureReceiver,
  succeeded,
} from '../support';
import { NOTE, setUp, statusAndMessage, Webhooks } from './customer';

const UNVERIFIED = [400, 'Failed to verify webhook URL'];
const PRIVATE = [400, 'Webhook URL cannot point to private IP address'];

const replying = (reply) =>
  startSecureReceiver({ reply: (request) => reply(request.json().challenge) });

it.concurrent('an unanswered challenge fails after 10 seconds', async () => {
  expect(new ProfileBook().get('fellow').verifyUrlTimeout).toBe(10_000);
  const { webhooks, valid } = await setUp({ verify_url_timeout: '1s', timeout: '10m' });
  const silent = await startSecureReceiver({ reply: 'hang' });
  const start = Date.now();
  const answer = await webhooks.create({ ...valid, url: silent.url });
  expect(statusAndMessage(answer)).toEqual(UNVERIFIED);
  expect(Date.now() - start).toBeGreaterThanOrEqual(1000);
});

it.concurrent('creating, and changing the URL, each send a new unsigned challenge', async () => {
  const { add, webhooks, receiver } = await setUp();
  const { id, url } = await add({ status: 'inactive' });
  await webhooks.update(id, { url, status: 'active' });
  const moved = await webhooks.update(id, { url: `${receiver.origin}/moved` });

  expect(moved.body.webhook.url).toBe(`${receiver.origin}/moved`);
  expect(receiver.challenges.map(({ target }) => target)).toEqual(['/hook', '/moved']);
  expect(receiver.challenges[0].text).not.toBe(receiver.challenges[1].text);
  for (const { method, headers, json } of receiver.challenges) {
    expect([method, headers['content-type']]).toEqual(['POST', 'application/json']);
    expect(headers['user-agent']).toBe('Fellow-Webhooks/1.0');
    expect(json()).toEqual({ type: 'url_verification', challenge: expect.any(String) });
    expect(Object.keys(headers).filter((name) => name.startsWith('svix-'))).toEqual([]);
  }
});

it.concurrent('a request that is refused anyway sends no challenge', async () => {
  const { add, join, webhooks, valid, receiver } = await setUp();
  const [{ id }, member] = [await add(), await join()];
  const answers = [
    await member.webhooks.create({ ...valid, scope: 'workspace' }),
    await member.webhooks.update(id, { url: `${valid.url}/moved` }),
    await webhooks.create({ ...valid, enabled_events: ['nope'] }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([403, 404, 400]);
  expect(receiver.challenges).toHaveLength(1);
});

it.concurrent.each([201, 202, 299])('an echo with %d passes', async (status) => {
  const { webhooks, valid } = await setUp();
  const { url } = await replying((body) => ({ status, body }));
  expect((await webhooks.create({ ...valid, url })).status).toBe(200);
});

it.concurrent.each([
  ['204', (body) => ({ status: 204, body })],
  ['205', (body) => ({ status: 205, body })],
  ['500', (body) => ({ status: 500, body })],
  ['a redirect', (body) => ({ status: 307, headers: { location: '/elsewhere' }, body })],
  ['another text', () => ({ body: 'OK' })],
  ['a JSON string', (challenge) => ({ body: JSON.stringify(challenge) })],
  ['a JSON object', (challenge) => ({ body: JSON.stringify({ challenge }) })],
])('answering with %s fails, and nothing is saved', async (_, reply) => {
  const { add, webhooks, valid } = await setUp();
  const { url, requests } = await replying(reply);
  const before = (await webhooks.get((await add()).id)).body.webhook;

  const created = await webhooks.create({ ...valid, url });
  const changed = await webhooks.update(before.id, { url, description: 'Moved' });

  expect([created, changed].map(statusAndMessage)).toEqual([UNVERIFIED, UNVERIFIED]);
  expect(created.body.detail).toMatch(/answered \d{3}/);
  expect((await webhooks.list()).body.webhooks.data).toEqual([before]);
  expect(requests.map(({ target }) => target)).toEqual(['/hook', '/hook']);
});

it.concurrent('a URL needs HTTPS, a trusted certificate and no credentials', async () => {
  const { webhooks, valid, receiver } = await setUp();
  const plain = await startReceiver({ answerChallenges: true });
  const tls = await issueServerCertificate(await createAuthority());
  const untrusted = await startSecureReceiver({ answerChallenges: true, tls });

  for (const [url, refusal] of [
    [plain.url, [400, 'Webhook URL must use HTTPS']],
    [untrusted.url, UNVERIFIED],
    [receiver.url.replace('//', '//user:pass@'), [400, 'Webhook URL cannot contain credentials']],
  ]) {
    expect(statusAndMessage(await webhooks.create({ ...valid, url }))).toEqual(refusal);
  }
  expect([plain, untrusted, receiver].flatMap(({ challenges }) => challenges)).toEqual([]);
});

it.concurrent('no name, even a verified one, leads inside; an outage is 502', async () => {
  // Here 127.0.0.2 stands for the internet, and 127.0.0.1 for the operator's own network.
  const hookjet = await startHookjet({
    HOOKJET_ALLOW_NETWORKS: '127.0.0.2/32',
    HOOKJET_PARTITIONS: '1',
  });
  const tls = await issueServerCertificate(hookjet.authority, ['127.0.0.2', 'turncoat.test']);
  const inside = await startReceiver({ tls, answerChallenges: true });
  const outside = await startReceiver({
    address: '127.0.0.2',
    port: inside.port,
    tls,
    // With no connection left open, a delivery has to look the name up again.
    reply: (request) => ({ headers: { connection: 'close' }, body: request.json().challenge }),
  });
  const workspace = await hookjet.api.createWorkspace({ profile: 'fellow' });
  const { id: user_id, token } = await workspace.createMember();
  const webhooks = new Webhooks(new Api(`${hookjet.url}/compat/fellow`), { 'x-api-key': token });
  const create = (url: string) => webhooks.create({ url, enabled_events: [NOTE] });

  for (const host of ['127.0.0.1', 'hooks.test', 'hooks.internal']) {
    expect(statusAndMessage(await create(`https://${host}:${inside.port}/`))).toEqual(PRIVATE);
  }

  hookjet.resolver.set('turncoat.test', ['127.0.0.2']);
  const { webhook } = await succeeded(create(`https://turncoat.test:${inside.port}/`));
  hookjet.resolver.set('turncoat.test', ['127.0.0.1']);
  await workspace.publish({ type: NOTE, recipients: [{ user_id }] });
  expect((await workspace.waitForDelivery({ state: 'failed' })).error_code).toBe('private_uri');
  expect(inside.connections).toBe(0);

  await hookjet.nats.kill();
  expect(statusAndMessage(await create(outside.url))).toEqual([
    502,
    'The broker cannot be reached',
  ]);
  expect(await webhooks.ids()).toEqual([webhook.id]);
  await hookjet.close();
});

test.each([
  ['10.1.2.3', 'private_uri'],
  ['172.31.0.1', 'private_uri'],
  ['192.168.0.1', 'private_uri'],
  ['127.0.0.1', 'private_uri'],
  ['[::1]', 'private_uri'],
  ['169.254.0.1', 'private_uri'],
  ['[fe80::1]', 'private_uri'],
  ['app.localhost', 'private_uri'],
  ['printer.local', 'forbidden_host'],
  ['app.internal', 'forbidden_host'],
])('the guard refuses %s', async (host, code) => {
  const guard = new Guard(new AddressRules([]), { resolve: async () => ['8.8.8.8'] });
  const checked = await guard.checkUrl(`https://${host}/`, new ProfileBook().get('fellow').url);
  expect(checked).toMatchObject({ fault: { code } });
});
