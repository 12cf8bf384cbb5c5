import { headers, type NatsConnection } from 'nats';
import {
  type App,
  closeLater,
  connectToNats,
  createDatabase,
  type Env,
  eventIds,
  type Json,
  RunningCommand,
  type Stack,
  startReceiver,
  startStack,
  temporaryDirectory,
  until,
} from '../support';

let stack: Stack;
let nats: NatsConnection;
let production: App;
let staging: App;
let stagingEnv: Env;

const installation = async (HOOKJET_NAMESPACE: string): Promise<Env> => ({
  HOOKJET_NAMESPACE,
  HOOKJET_DATABASE_URL: await createDatabase(stack.databaseUrl),
});

async function streamNames(): Promise<string[]> {
  return (await nats.jetstreamManager()).streams.names().next();
}

async function publishByNats(app: App, subject: string, event: object): Promise<Json> {
  const options = { headers: headers(), timeout: 30_000 };
  options.headers.set('Authorization', `Bearer ${app.operatorKey}`);
  return (await nats.request(subject, JSON.stringify(event), options)).json();
}

beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  stagingEnv = await installation('Hookjet_Staging');
  [production, staging] = await Promise.all([
    stack.startApp('up'),
    stack.startApp('up', stagingEnv),
  ]);
  nats = await connectToNats(stack.natsUrl);
  closeLater(() => nats.close());
});

test('each delivers only its own events, by REST and by NATS', async () => {
  const subjects = ['hookjet.publish', 'hookjet_staging.publish'];
  const sides = [];
  for (const [index, app] of [production, staging].entries()) {
    const receiver = await startReceiver();
    const workspace = await app.api.createWorkspace({ id: 'acme' });
    await workspace.createEndpoint({ url: receiver.url });
    const ids = [(await workspace.publish({ id: 'same' })).id];
    for (let n = 0; n < 5; n++) {
      ids.push((await publishByNats(app, subjects[index], workspace.event())).id);
    }
    sides.push({ receiver, workspace, ids });
  }
  for (const { receiver, workspace, ids } of sides) {
    await until(async () => (await workspace.deliveries({ state: 'succeeded' })).length === 6);
    expect(eventIds(receiver.requests).sort()).toEqual(ids.sort());
  }
  const names = await streamNames();
  expect(names).toHaveLength(20);
  expect(names).toEqual(
    expect.arrayContaining(['HOOKJET_STAGING_EVENTS_0', 'KV_hookjet_staging_leases']),
  );
});

test("neither counts the other's storage as its own", async () => {
  const workspace = await staging.api.createWorkspace();
  await workspace.publishMany(4, () => ({ data: { text: 'x'.repeat(500_000) } }));
  await until(async () => (await staging.metric('hookjet_broker_storage_bytes')) > 2_000_000);
  const before = await production.metric('hookjet_broker_storage_bytes');
  await (await production.api.createWorkspace()).publish({ data: { text: 'x'.repeat(100_000) } });
  const after = await until(async () => {
    const bytes = await production.metric('hookjet_broker_storage_bytes');
    return bytes > before + 90_000 && bytes;
  });
  expect(after).toBeLessThan(1_000_000);
});

test('a changed namespace is refused by name, and makes no stream', async () => {
  const names = await streamNames();
  const anyPorts = { HOOKJET_HTTP_PORT: '0', HOOKJET_GRPC_PORT: '0', HOOKJET_OPS_PORT: '0' };
  const changed = { ...stagingEnv, ...anyPorts, HOOKJET_NAMESPACE: 'other' };
  const results = await Promise.all(
    ['migrate', 'up'].map((command) =>
      stack.run([command], { ...changed, HOOKJET_DATA_DIR: temporaryDirectory() }),
    ),
  );
  for (const { code, stderr } of results) {
    expect(code).toBe(1);
    expect(stderr).toMatch(/HOOKJET_NAMESPACE is other, but .* of hookjet_staging/);
  }
  expect(await streamNames()).toEqual(names);

  // An app does not wait long for Postgres, so on a busy machine it finds out once it runs.
  const api = new RunningCommand(['api'], { env: { ...stack.env, ...changed } });
  await until(() => /HOOKJET_NAMESPACE is other|WRONG NAMESPACE/.test(api.stdout + api.stderr));
  await api.stop();
});

test('a running app stops work while its database names another namespace', async () => {
  await stack.query(`update database_id set namespace = 'other'`);
  await until(() => production.output().includes('WRONG NAMESPACE'));
  expect(await production.isReady()).toBe(false);
  await stack.query(`update database_id set namespace = 'hookjet'`);
  await until(() => production.isReady());
});

test('a backup is restored under another namespace, beside the streams that it came from', async () => {
  const receiver = await startReceiver({ reply: 500 });
  const workspace = await staging.api.createWorkspace({
    profile: {
      retry: { delays: ['1s'], repeat_last: true },
      event_types: [
        { name: 'thing.happened', description: 'It did.' },
        { name: 'note.edited', description: 'It was.', collapse_window: '4s' },
      ],
    },
  });
  await workspace.createEndpoint({ url: receiver.url });
  const retried = await workspace.publish();
  await workspace.waitForDelivery({ state: 'failed' });
  const held = await workspace.publish({ type: 'note.edited', collapse_key: 'a' });
  const folder = temporaryDirectory();
  expect(await stack.run(['backup', folder], stagingEnv)).toMatchObject({ code: 0 });
  await staging.stop();

  const names = await streamNames();
  const moved = await installation('events');
  expect(await stack.run(['restore', folder], moved)).toMatchObject({ code: 0 });
  expect(await streamNames()).toEqual(expect.arrayContaining([...names, 'EVENTS_EVENTS_0']));
  receiver.replyWith(200);
  const restored = await stack.startApp('up', moved);
  const delivered = await until(async () => {
    const rows = await restored.api.list(`${workspace.path}/deliveries`, { state: 'succeeded' });
    return rows.length === 2 && rows;
  });
  expect(delivered.map(({ event_id }) => event_id).sort()).toEqual([retried.id, held.id].sort());
  expect(await production.metric('hookjet_streams_lost_total')).toBe(0);
});
