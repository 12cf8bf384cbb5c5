import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { encodeClaim, fingerprintOf, messageIdOf, type WorkspaceUid } from '@hookjet/records';
import { headers } from 'nats';
import { createDatabase, eventIds, startHookjet, startStack, succeeded, until } from '../support';
import { createCustomer, createStream, upFrom } from './provider';

it.each([undefined, 'current'] as const)(
  'whichever replica reads it is killed, and each message is still one event, in order (%s NATS)',
  async (release) => {
    const stack = await startStack({ HOOKJET_LEASE_TTL: '2s' }, { nats: { release } });
    const apis = [await stack.startApp('api'), await stack.startApp('api')];
    await Promise.all([stack.startApp('fanout'), stack.startApp('delivery')]);
    const [{ api }] = apis;
    const nats = await stack.nats.connect();
    const stream = await createStream(api, nats);
    const customers = [await createCustomer(api), await createCustomer(api, { ingest_limit: 5 })];
    await succeeded(stream.put());
    const labels = { source: stream.name };

    let published = 0;
    const publishMore = () => {
      const numbers = upFrom(published, 100);
      published += numbers.length;
      return stream.publishAll(numbers.flatMap((n) => customers.map(({ event }) => event(n))));
    };
    for (let round = 0; round < 2; round++) {
      const owner = await until(async () => {
        for (const app of apis) if (await app.metric('hookjet_source_up', labels)) return app;
      });
      await publishMore();
      await Promise.all([publishMore(), owner.kill()]);
      await owner.start();
    }
    await succeeded(api.patch(customers[1].workspace.path, { ingest_limit: null }));

    for (const { upTo } of customers)
      expect(await upTo(published - 1)).toEqual(upFrom(0, published));
    await stream.caughtUp();
    await nats.close();
    await stack.close();
  },
);

it("after a restart, one workspace's waiting messages are not all tried before another's", async () => {
  const hookjet = await startHookjet();
  const { api } = hookjet;
  const nats = await hookjet.nats.connect();
  const stream = await createStream(api, nats);
  const [slow, fast] = [await createCustomer(api, { ingest_limit: 1 }), await createCustomer(api)];
  await succeeded(stream.put());
  await stream.publishAll(upFrom(1, 2000).map((n) => slow.event(n)));
  await until(async () => (await stream.read()).waiting > 1500);
  await hookjet.stop();

  await stream.publish(fast.event(1));
  const rereads = nats.subscribe(`$JS.API.STREAM.MSG.GET.${stream.name}`);
  await nats.flush();
  await hookjet.start();
  await fast.upTo(1);
  expect(rereads.getReceived()).toBeGreaterThan(0);
  expect(rereads.getReceived()).toBeLessThan(1000);
  await nats.close();
  await hookjet.close();
});

it('a consumer that is lost after the idempotency window repeats nothing', async () => {
  const hookjet = await startHookjet({ HOOKJET_IDEMPOTENCY_WINDOW: '1s' });
  const nats = await hookjet.nats.connect();
  const [stream, { event, upTo }] = await Promise.all([
    createStream(hookjet.api, nats),
    createCustomer(hookjet.api),
  ]);
  await stream.publish(event(0));
  await succeeded(stream.put());
  const [{ position }] = await hookjet.query('select position from sources');
  await stream.publishAll([event(1), event(2, { id: 'own' }), event(3, { idempotency_key: 'k' })]);
  await upTo(3);

  await hookjet.stop();
  await hookjet.query('update sources set position = $1', [position]);
  await stream.manager.consumers.delete(stream.name, `hookjet~${stream.name}`);
  await stream.publish(event(4));
  await sleep(2000);
  await hookjet.start();
  expect(await upTo(4)).toEqual([1, 2, 3, 4]);
  expect(await hookjet.metric('hookjet_events_duplicate_total', { transport: 'source' })).toBe(3);
  await nats.close();
  await hookjet.close();
});

it('a restore reads again from a message that waited, and repeats none that came after it', async () => {
  const hookjet = await startHookjet();
  const { api, stack } = hookjet;
  const nats = await hookjet.nats.connect();
  const stream = await createStream(api, nats);
  const [slow, fast] = [await createCustomer(api, { ingest_limit: 1 }), await createCustomer(api)];
  await succeeded(stream.put());
  await stream.publishAll([...upFrom(1, 100).map((n) => slow.event(n)), fast.event(1)]);
  await fast.workspace.waitForDelivery({ state: 'succeeded' });
  const backup = join(hookjet.directory, 'backup');
  expect((await stack.run(['backup', backup])).code).toBe(0);
  await hookjet.stop();

  const moved = {
    HOOKJET_NAMESPACE: 'moved',
    HOOKJET_DATABASE_URL: await createDatabase(hookjet.databaseUrl),
  };
  expect((await stack.run(['restore', backup], moved)).code).toBe(0);
  await stream.publish(fast.event(2));
  await hookjet.start(moved);
  expect(await fast.upTo(2)).toEqual([1, 2]);
  await nats.close();
  await hookjet.close();
});

it('a claim whose message a cluster refused, and then takes for a repeat, holds nothing up', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' }, { nats: { nodes: 3 } });
  const nats = await hookjet.nats.connect();
  const [stream, { event, upTo }] = await Promise.all([
    createStream(hookjet.api, nats),
    createCustomer(hookjet.api),
  ]);
  const [{ uid }] = await hookjet.query('select uid from workspaces');
  for (const id of ['e2', 'e3']) {
    const fingerprints = fingerprintOf(Number(uid) as WorkspaceUid, id);
    const claim = { name: `of-${id}`, parts: [{ partition: 0, fingerprints }], ends: [] };
    await nats.jetstream().publish('hookjet.claims', encodeClaim(claim));
    const refused = { msgID: messageIdOf(claim, 0), expect: { lastSequence: 1e9 } };
    await expect(nats.jetstream().publish('hookjet.events.0', '', refused)).rejects.toThrow(
      'wrong last sequence',
    );
  }
  await succeeded(hookjet.api.post('/v1/events', event(1, { id: 'e1' })));

  await stream.publishAll(upFrom(1, 5).map((n) => event(n, { id: `e${n}` })));
  await succeeded(stream.put({ start: 'all' }));
  expect(await upTo(5)).toEqual([1, 2, 3, 4, 5]);
  await nats.close();
  await hookjet.close();
});

it('a clean stop keeps each plain publish that was refused up to its last moment', async () => {
  const hookjet = await startHookjet();
  const [nats, key] = [await hookjet.nats.connect(), headers()];
  key.set('Authorization', `Bearer ${hookjet.operatorKey}`);
  const publishing = setInterval(() => nats.publish('hookjet.publish', '{}', { headers: key }), 1);
  await until(() => hookjet.metric('hookjet_refusals_kept'));
  await hookjet.stop().finally(() => clearInterval(publishing));

  const refused = hookjet.logs().filter(({ msg }) => msg === 'Events were refused');
  expect(await hookjet.query('select count(*)::int from refusals')).toEqual([
    { count: refused.length },
  ]);
  await nats.close();
  await hookjet.close();
});

describe('a refusal that cannot be kept', () => {
  let hookjet, nats;
  beforeAll(async () => {
    const env = { HOOKJET_MAX_REFUSAL_BYTES: '4KB', HOOKJET_RETENTION_INTERVAL: '200ms' };
    hookjet = await startHookjet(env, { postgres: {} });
    nats = await hookjet.nats.connect();
  });
  afterAll(async () => {
    await nats.close();
    await hookjet.close();
  });

  it('at the bound stays in its stream, unacked, until there is room', async () => {
    const { api } = hookjet;
    const [stream, good] = await Promise.all([createStream(api, nats), createCustomer(api)]);
    await succeeded(stream.put());
    const early = upFrom(1, 10).map((n) => good.event(n, { workspace: 'later' }));
    await stream.publishAll([...early, good.event(0)]);
    await good.upTo(0);
    expect(await stream.refusals(1)).toHaveLength(4);
    await until(async () => (await stream.read()).lag === 6);

    await succeeded(api.put('/v1/workspaces/later', { name: 'Later' }));
    expect(await succeeded(api.post('/v1/refusals/retry'))).toEqual({ retried: 4, left: 0 });
    await stream.caughtUp();
    const accepted = () => api.list('/v1/workspaces/later/events');
    await until(async () => (await accepted()).length === 10);
  });

  it('while Postgres is away waits, and the source goes on', async () => {
    const { api, stack } = hookjet;
    const [stream, { event, upTo, receiver }] = await Promise.all([
      createStream(api, nats),
      createCustomer(api),
    ]);
    await succeeded(stream.put());
    await stream.publish(event(1));
    await upTo(1);

    await stack.postgres.stop();
    const key = headers();
    key.set('Authorization', `Bearer ${hookjet.operatorKey}`);
    nats.publish('hookjet.publish', '{"reference": "plain"}', { headers: key });
    await stream.publishAll(['bad', event(2)]);
    await upTo(2);
    await stack.postgres.start();
    await until(() => hookjet.isReady());
    await stream.refusals(1);
    await until(async () => (await api.list('/v1/refusals', { reference: 'plain' }))[0]?.kept);
    await stream.caughtUp();
    expect(new Set(eventIds(receiver.requests)).size).toBe(2);
  });

  it('goes after a week, and a flood of them pushes out only its own', async () => {
    await hookjet.query(`update refusals set refused_at = now() - interval '7 days 1 minute'`);
    await hookjet.query(`insert into refusals (refused_at, transport, code, detail, workspace)
      select now() - interval '6 days', 'rest', 'RATE_LIMITED', '', case n when 1 then 'quiet' else 'loud' end
      from generate_series(1, 10100) n`);
    const counts = () =>
      hookjet.query('select workspace, count(*)::int from refusals group by 1 order by 1');
    await until(async () => (await counts()).reduce((sum, { count }) => sum + count, 0) < 10_100);
    expect(await counts()).toEqual([
      { workspace: 'loud', count: 10_000 },
      { workspace: 'quiet', count: 1 },
    ]);
  });
});
