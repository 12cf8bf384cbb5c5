import { createHmac } from 'node:crypto';
import { afterFailure, decideNextStep, shouldDisable } from '@hookjet/policy';
import { ProfileBook } from '@hookjet/profiles';
import {
  type Answer,
  createAccount,
  type Json,
  type ReceivedRequest,
  type ReplyScript,
  sharedHookjet,
  startSecureReceiver,
  succeeded,
  uniqueName,
  until,
  Workspace,
} from '../support';

const EVENTS = [
  'collection.finalized',
  'collection.released',
  'collection.revoked',
  'asset.processing',
  'asset.ready',
  'asset.failed',
  'asset.expired',
  'asset.deleted',
];
const ready = { type: 'asset.ready' };
const NO_RETRIES = { retry: { delays: [] } };
const refusal = ({ status, body }: Answer) => [status, body.error.code];

function signatureOf({ headers, body }: ReceivedRequest, secret: string): string {
  const hmac = createHmac('sha256', secret).update(`${headers['x-fv-timestamp']}.`).update(body);
  return `sha256=${hmac.digest('hex')}`;
}

async function subscribe(reply: ReplyScript = 200, profileChanges?: object, events = EVENTS) {
  const [account, receiver] = await Promise.all([
    createAccount('replaycore', profileChanges),
    startSecureReceiver({ reply }),
  ]);
  const { api } = account;
  const created = await api.post('/v1/webhooks', { url: receiver.url, events });
  const logged = (status: string, retries = 0): Promise<Json> =>
    until(async () =>
      (await api.list('/v1/webhooks/deliveries', { status })).find(
        ({ retry_count }) => retry_count === retries,
      ),
    );
  return { ...account, receiver, created, subscription: created.body, logged };
}

test.concurrent('a subscription is created with a secret that is never shown again', async () => {
  const { api, workspace, receiver, created } = await subscribe();
  const { secret, ...shown } = created.body;
  expect([created.status, secret]).toEqual([201, expect.stringMatching(/^whsec_[0-9a-f]{64}$/)]);
  expect(shown).toEqual({ id: expect.any(String), url: receiver.url, events: EVENTS });
  expect((await api.get('/v1/webhooks')).body).toEqual({ data: [shown] });
  const revealed = await workspace.api.post(`${workspace.path}/endpoints/${shown.id}/secret`);
  expect(revealed.status).toBe(403);
});

test.concurrent('a removed subscription gets nothing more', async () => {
  const { api, workspace, receiver, subscription } = await subscribe();
  const kept = { url: `${receiver.origin}/kept`, events: EVENTS };
  await succeeded(api.post('/v1/webhooks', kept));
  const path = `/v1/webhooks/${subscription.id}`;
  const neighbour = await createAccount('replaycore');
  expect(refusal(await neighbour.api.delete(path))).toEqual([404, 'WEBHOOK_NOT_FOUND']);
  expect(refusal(await api.as(undefined).delete(path))).toEqual([401, 'UNAUTHORIZED']);

  expect((await api.delete(path)).status).toBe(204);
  expect((await api.get('/v1/webhooks')).body.data).toMatchObject([kept]);
  await workspace.publish(ready);
  await workspace.waitForDelivery({ state: 'succeeded' });
  expect(receiver.requests.map(({ target }) => target)).toEqual(['/kept']);
});

test.concurrent('a URL is HTTPS and at most 2048 characters', async () => {
  const { api, receiver } = await subscribe();
  const create = (url?: string) => api.post('/v1/webhooks', { url, events: EVENTS });
  const longest = `${receiver.origin}/`.padEnd(2048, 'x');
  for (const url of [receiver.url.replace('https', 'http'), `${longest}x`, undefined]) {
    const answer = await create(url);
    expect(refusal(answer)).toEqual([422, 'VALIDATION_ERROR']);
    expect(answer.body.error.details).toMatchObject([{ field: 'url' }]);
  }
  expect((await create(longest)).status).toBe(201);
});

test.concurrent(
  'events are 1 to 32 unique names of the eight, or the eight are listed',
  async () => {
    const { api, receiver } = await subscribe();
    for (const [events, cause] of [
      [undefined, 'at least one'],
      [[], 'at least one'],
      ['asset.ready', 'must be a list'],
      [['asset.ready', 'asset.ready'], 'must not repeat'],
      [Array(33).fill('asset.ready'), 'at most 32'],
      [['asset.ready', 'asset.lost'], EVENTS.join(', ')],
      [['asset.*'], EVENTS.join(', ')],
      [['webhook.test'], EVENTS.join(', ')],
    ]) {
      const { status, body } = await api.post('/v1/webhooks', { url: receiver.url, events });
      expect([status, body.error]).toMatchObject([
        422,
        { code: 'VALIDATION_ERROR', message: expect.stringContaining(cause), valid_events: EVENTS },
      ]);
    }
    expect((await api.get('/v1/webhooks')).body.data).toHaveLength(1);
  },
);

test.concurrent('each of the eight is posted with the X-FV headers, and no ninth', async () => {
  const { workspace, receiver, subscription } = await subscribe();
  const data = { title: 'Zürich' };
  for (const [index, type] of EVENTS.entries()) {
    const before = Math.floor(Date.now() / 1000);
    const { id } = await workspace.publish({ type, data });
    const request = (await receiver.waitFor(index + 1))[index];
    expect([request.method, request.json()]).toEqual([
      'POST',
      { event_id: id, event: type, timestamp: expect.any(String), data },
    ]);
    expect(request.headers).toMatchObject({
      'x-fv-event': type,
      'x-fv-event-id': id,
      'x-fv-signature': signatureOf(request, subscription.secret),
    });
    expect(request.rawHeaders).toContain('X-FV-Signature');
    expect(request.headers).not.toHaveProperty('webhook-signature');
    expect(Number(request.headers['x-fv-timestamp'])).toBeGreaterThanOrEqual(before);
    expect(Number(request.headers['x-fv-timestamp'])).toBeLessThanOrEqual(request.at / 1000);
  }
  await expect(workspace.publish({ type: 'asset.lost' })).rejects.toThrow('422');
});

test.concurrent('a subscription gets only its events, and a failure is retried', async () => {
  const retry = { delays: ['100ms', '100ms'] };
  const { workspace, receiver, logged } = await subscribe([500, 410, 200], { retry }, [
    'asset.ready',
  ]);
  await workspace.publish({ type: 'asset.processing' });
  const { id } = await workspace.publish(ready);
  expect(await logged('delivered', 2)).toMatchObject({ event_id: id, last_status: 200 });
  expect(receiver.requests.map(({ headers }) => headers['x-fv-event-id'])).toEqual([id, id, id]);
});

test('at full length there are 10 attempts, and the subscription stays on', () => {
  const profile = new ProfileBook().get('replaycore');
  const outcome = { errorCode: 'http_503', status: 503, retryAfter: '7' } as const;
  const minutes: number[] = [];
  let [now, progress] = [0, { attempt: 1, step: 0, runStartedAt: 0 }];
  for (;;) {
    const next = decideNextStep({ progress, outcome, profile, now, random: () => 0.5 });
    if (next.kind !== 'retry') break;
    minutes.push((next.progress.dueAt - now) / 60_000);
    [progress, now] = [next.progress, next.progress.dueAt];
  }
  expect(minutes).toEqual([5 / 60, 5, 30, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * 60)]);
  const health = { ...afterFailure(undefined, progress, 0), failures: 1e6 };
  expect(shouldDisable(health, profile, 100 * now)).toBe(false);
});

test.concurrent('a replay counts even while the first attempt is open', async () => {
  const { api, workspace, receiver, logged } = await subscribe(['hang', 200], { timeout: '10m' });
  await workspace.publish(ready);
  await receiver.waitFor(1);
  const { id } = await logged('pending');
  await succeeded(api.post(`/v1/webhooks/deliveries/${id}/replay`));
  expect(await logged('delivered', 1)).toMatchObject({ id, last_status: 200 });
});

test.concurrent('every replay is a new attempt, until one succeeds', async () => {
  const { api, workspace, receiver, subscription, logged } = await subscribe(500, NO_RETRIES);
  const event = await workspace.publish(ready);
  const { id } = await logged('failed');
  const headers = { 'idempotency-key': 'the same each time' };
  const replay = () => api.post(`/v1/webhooks/deliveries/${id}/replay`, undefined, { headers });

  const answers = await Promise.all([replay(), replay(), replay()]);
  expect(answers.map(({ status, body }) => [status, body.id, body.retry_count]).sort()).toEqual(
    [1, 2, 3].map((count) => [202, id, count]),
  );
  await receiver.waitFor(4);
  receiver.replyWith(200);
  await succeeded(replay());
  await logged('delivered', 4);
  expect(refusal(await replay())).toEqual([409, 'DELIVERY_NOT_REPLAYABLE']);

  expect(receiver.requests).toHaveLength(5);
  for (const request of receiver.requests) {
    expect(request.text).toBe(receiver.requests[0].text);
    expect(request.headers).toMatchObject({
      'x-fv-event-id': event.id,
      'x-fv-signature': signatureOf(request, subscription.secret),
    });
  }
});

test.concurrent("a replay takes the account's rc_live_ key with collections:write", async () => {
  const { api, workspace, logged } = await subscribe(500, NO_RETRIES);
  await workspace.publish(ready);
  const path = `/v1/webhooks/deliveries/${(await logged('failed')).id}/replay`;
  const keyWith = async (scope: string) =>
    (await workspace.createMember({ admin: true, scopes: [scope] })).token;

  const reader = api.as(await keyWith('collections:read'));
  expect(refusal(await reader.post(path))).toEqual([403, 'SCOPE_REQUIRED']);
  const neighbour = await createAccount('replaycore');
  expect(refusal(await neighbour.api.post(path))).toEqual([404, 'DELIVERY_NOT_FOUND']);
  const writer = await keyWith('collections:write');
  expect(writer).toMatch(/^rc_live_/);
  expect((await api.as(writer).post(path)).body.retry_count).toBe(1);
});

test.concurrent('after an import, an old token manages its old subscription', async () => {
  const operator = sharedHookjet().api;
  const [receiver, routes] = await Promise.all([
    startSecureReceiver(),
    createAccount('replaycore'),
  ]);
  const workspace = new Workspace(operator, uniqueName('ws'));
  const [token, secret] = [uniqueName('rc_live_old'), uniqueName('a secret of any old shape')];
  const old = { id: '6f1d2c3e-sub', url: receiver.url };
  const account = {
    id: workspace.id,
    profile: 'replaycore',
    users: [{ id: 'owner', admin: true }],
    keys: [{ user_id: 'owner', admin: true, token }],
    endpoints: [{ ...old, secret, event_types: EVENTS }],
  };
  await succeeded(operator.post('/v1/import', { workspaces: [account] }));

  await workspace.publish(ready);
  const [request] = await receiver.waitFor(1);
  expect(request.headers['x-fv-signature']).toBe(signatureOf(request, secret));
  const api = routes.api.as(token);
  expect((await api.get('/v1/webhooks')).body.data).toEqual([{ ...old, events: EVENTS }]);
  expect((await api.delete(`/v1/webhooks/${old.id}`)).status).toBe(204);
});
