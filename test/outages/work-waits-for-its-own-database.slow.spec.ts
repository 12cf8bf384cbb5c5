import { migrateDatabase } from '../../libs/storage/src';
import {
  type App,
  createDatabase,
  eventIds,
  type Stack,
  startReceiver,
  startStack,
  succeeded,
  until,
} from '../support';
import { connectProducers } from '../support/producers';

let stack: Stack;
let api: App;
let fanout: App;
let delivery: App;

beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  await migrateDatabase(stack);
  await stack.query('alter schema public rename to other; create schema public');
  [api, fanout, delivery] = await Promise.all(
    (['api', 'fanout', 'delivery'] as const).map((role) => stack.startApp(role)),
  );
});

/** Under the running apps, exchanges their data for that of an empty, migrated database, or back. */
const swapDatabases = () =>
  stack.query(`
    alter schema public rename to swapped;
    alter schema other rename to public;
    alter schema swapped rename to other`);

const partition = async () => (await succeeded(api.api.get('/v1/status'))).broker.partitions[0];
const complaints = (app: App) =>
  app.logs().filter(({ level, msg }) => level === 'error' && msg.startsWith('WRONG DATABASE'));

async function retryWaiting(delay: string) {
  const receiver = await startReceiver({ reply: 500 });
  const retry = { delays: [delay], repeat_last: true, give_up_after: '1d' };
  const workspace = await api.api.createWorkspace({ profile: { retry } });
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish();
  await workspace.waitForDelivery({ state: 'failed' });
  return { receiver, workspace };
}

test('against an empty database, accepted events and retries wait until the data is back', async () => {
  const failing = await retryWaiting('1s');
  const receiver = await startReceiver();
  const workspace = await api.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  fanout.freeze();
  const { id } = await workspace.publish();
  await swapDatabases();
  fanout.thaw();
  await delivery.stop();
  await delivery.start({}, 'alive');

  for (const app of [api, fanout, delivery]) {
    await until(() => complaints(app).length);
    expect(await app.isReady()).toBe(false);
  }
  const refused = await api.api.put('/v1/workspaces/new', { name: 'New' });
  expect([refused.status, refused.body.code]).toEqual([503, 'DATABASE_UNAVAILABLE']);
  expect(await stack.run(['migrate'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('belong to another database'),
  });
  expect(await partition()).toMatchObject({ queued: 1 });
  expect(complaints(api)).toHaveLength(1);

  failing.receiver.replyWith(200);
  await swapDatabases();
  expect(eventIds(await receiver.waitFor())).toEqual([id]);
  await until(() => api.isReady());
  await failing.workspace.waitForDelivery({ state: 'succeeded' });
  await workspace.waitForDelivery({ state: 'succeeded' });
});

test('a replica on another database takes no events and no work from the rest', async () => {
  const receiver = await startReceiver();
  const workspace = await api.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const databaseUrl = await createDatabase(stack.databaseUrl);
  await migrateDatabase({ databaseUrl });
  const env = { HOOKJET_DATABASE_URL: databaseUrl };
  const strays = await Promise.all(
    (['api', 'fanout', 'delivery'] as const).map((role) =>
      stack.startApp(role, env, { waitFor: 'alive' }),
    ),
  );
  for (const stray of strays) await until(() => complaints(stray).length);
  await api.restart();

  const producers = await connectProducers(api, stack.natsUrl);
  for (let n = 0; n < 20; n++) {
    expect(await producers.publish('nats', workspace.event())).toHaveProperty('id');
  }
  await until(async () => (await workspace.deliveries({ state: 'succeeded' })).length === 20);
  for (const stray of strays) {
    expect(await stray.metric('hookjet_partitions_held')).toBe(0);
    expect((await stray.ops('/readyz?exclude=postgres')).status).toBe(503);
  }
  await Promise.all([producers.close(), ...strays.map((stray) => stray.kill())]);
});

test('the work of a workspace that was really deleted drains', async () => {
  const { receiver, workspace } = await retryWaiting('1m');
  await until(async () => (await partition()).queued === 1);
  await succeeded(api.api.delete(workspace.path));
  await until(async () => (await partition()).queued === 0);
  expect(receiver.requests).toHaveLength(1);
});

test('an empty database can adopt the streams, which discards their work', async () => {
  const { receiver } = await retryWaiting('1m');
  await swapDatabases();
  await until(async () => !(await delivery.isReady()));
  expect(await partition()).toMatchObject({ queued: 1 });

  expect(await stack.run(['migrate', '--adopt-streams'])).toMatchObject({ code: 0 });
  await until(async () => (await partition()).queued === 0);
  await until(() => api.isReady());
  expect(receiver.requests).toHaveLength(1);
  await retryWaiting('1m');
});
