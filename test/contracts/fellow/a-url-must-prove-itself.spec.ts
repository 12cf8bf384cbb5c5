import { ProfileBook } from '@hookjet/profiles';
import { AddressRules } from '../../../libs/egress/src/address-rules';
import { Guard } from '../../../libs/egress/src/guard';
import {
  createAuthority,
  issueServerCertificate,
  startReceiver,
  startSecureReceiver,
} from '../support';
import { setUp, statusAndMessage } from './customer';

const UNVERIFIED = [400, 'Failed to verify webhook URL'];

const replying = (reply) =>
  startSecureReceiver({ reply: (request) => reply(request.json().challenge) });

it.concurrent(
  'an unanswered challenge fails at its own deadline, 10 seconds by default',
  async () => {
    expect(new ProfileBook().get('fellow').verifyUrlTimeout).toBe(10_000);
    const { webhooks, valid } = await setUp({ verify_url_timeout: '1s', timeout: '10m' });
    const silent = await startSecureReceiver({ reply: 'hang' });
    const start = Date.now();
    const answer = await webhooks.create({ ...valid, url: silent.url });
    expect(statusAndMessage(answer)).toEqual(UNVERIFIED);
    expect(Date.now() - start).toBeGreaterThanOrEqual(1000);
  },
);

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
