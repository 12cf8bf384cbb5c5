import {
  closeLater,
  connectToNats,
  eventIds,
  eventually,
  type Receiver,
  startHookjet,
  startReceiver,
  startStack,
} from '../support';
import { holdLog, publishUntilFull } from '../support/fill';

const MB = 1_000_000;
const env = { HOOKJET_PARTITIONS: '1' };
const storeOf = (bytes: number) => ({ jetstream: { max_file_store: bytes } });

const expectAll = (receiver: Receiver, ids: string[]) =>
  eventually(() => expect(new Set(eventIds(receiver.requests))).toEqual(new Set(ids)));

async function fillTheirStream(natsUrl: string, megabytes: number) {
  const connection = await connectToNats(natsUrl);
  closeLater(() => connection.close());
  await (await connection.jetstreamManager()).streams.add({ name: 'ORDERS', subjects: ['orders'] });
  for (let n = 0; n < megabytes; n++)
    await connection.jetstream().publish('orders', Buffer.alloc(MB));
}

it('with no limit set, a store full of unread events is worked off', async () => {
  const stack = await startStack(env, { nats: { config: storeOf(20 * MB) } });
  const api = await stack.startApp('api');
  const receiver = await startReceiver();
  const workspace = await api.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const ids = await publishUntilFull(workspace, 100_000);
  expect(ids.length).toBeGreaterThan(140);

  await Promise.all([stack.startApp('fanout'), stack.startApp('delivery')]);
  await expectAll(receiver, ids);
  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(ids.length),
  );
  const output = stack.apps.map((app) => app.output()).join('');
  expect(output).toContain('history gives way');
  expect(output).not.toMatch(/lost a lease|insufficient resources|DATA LOST/);
  await stack.close();
});

it('copies for failing endpoints that would overfill the store wait their turn', async () => {
  const hookjet = await startHookjet(env, { nats: { config: storeOf(10 * MB) } });
  const receiver = await startReceiver({ reply: 500 });
  const retry = { delays: ['2s'], repeat_last: true };
  const workspace = await hookjet.api.createWorkspace({ profile: { retry } });
  for (let n = 0; n < 20; n++) await workspace.createEndpoint({ url: `${receiver.url}/${n}` });
  await workspace.publishMany(8, () => ({ data: { text: 'x'.repeat(100_000) } }));
  await eventually(async () =>
    expect(await hookjet.metric('hookjet_broker_storage_bytes')).toBeGreaterThan(6 * MB),
  );

  receiver.replyWith(200);
  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(160),
  );
  expect(hookjet.output()).not.toMatch(/lost a lease|insufficient resources/);
  await hookjet.close();
});

it("other people's streams do not count against the limit", async () => {
  const hookjet = await startHookjet({ ...env, HOOKJET_STORAGE_LIMIT: '50MB' });
  const workspace = await hookjet.api.createWorkspace();
  await fillTheirStream(hookjet.natsUrl, 44);

  const { broker } = (await hookjet.api.get('/v1/status')).body;
  expect(broker.storage_bytes).toBeLessThan(MB);
  expect(broker.storage_limit_bytes).toBe(50 * 1024 * 1024);
  await workspace.publish();
  await hookjet.close();
});

it('but they do take from what the server can give', async () => {
  const hookjet = await startHookjet(env, { nats: { config: storeOf(20 * MB) } });
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  await fillTheirStream(hookjet.natsUrl, 14);

  const { broker } = (await hookjet.api.get('/v1/status')).body;
  expect(broker.storage_limit_bytes / MB).toBeCloseTo(6, 0);
  // Otherwise history would give way, and ingest might never stop.
  const resumeLog = await holdLog(hookjet);
  await expectAll(receiver, await publishUntilFull(workspace, 100_000).finally(resumeLog));
  expect(hookjet.output()).not.toMatch(/lost a lease|insufficient resources/);
  await hookjet.close();
});

it('accepted events also go when an account that cannot be seen has taken the room', async () => {
  const credentials = { user: 'hookjet', password: 'ours' };
  const accounts = {
    ours: { jetstream: 'enabled', users: [credentials] },
    theirs: { jetstream: 'enabled', users: [{ user: 'shop', password: 'theirs' }] },
  };
  const config = { ...storeOf(20 * MB), authorization: undefined, accounts };
  const hookjet = await startHookjet(env, { nats: { credentials, config } });
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  await fillTheirStream(hookjet.natsUrl.replace('hookjet:ours', 'shop:theirs'), 14);

  // More than the 6 MB that are left. The write that finds the store full may be ingest's or another's.
  const event = workspace.event({ data: { text: 'x'.repeat(100_000) } });
  const ids: string[] = [];
  for (let n = 0; n < 90; n++) {
    const { status, body } = await hookjet.api.post('/v1/events', event);
    if (status === 202) ids.push(body.id);
    else expect([status, body.code]).toEqual([503, 'BROKER_FULL']);
  }
  expect(ids.length).toBeGreaterThan(50);
  await expectAll(receiver, ids);
  await eventually(() => expect(hookjet.output()).toContain('history gives way'));
  await hookjet.close();
});
