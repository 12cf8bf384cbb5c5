import { migrateDatabase, MIGRATIONS } from '../../libs/storage/src';
import {
  startReceiver,
  startStack,
  until,
  type App,
  type Receiver,
  type Stack,
  type Workspace,
} from '../support';

let stack: Stack;
let app: App;
let receiver: Receiver;
let ws: Workspace;
let applied: string[][];

beforeAll(async () => {
  [stack, receiver] = await Promise.all([
    startStack({}, { postgres: { tls: true } }),
    startReceiver(),
  ]);
  const { databaseUrl } = stack;
  applied = await Promise.all([1, 2, 3].map(() => migrateDatabase({ databaseUrl })));
  app = await stack.startApp('up', { HOOKJET_DATABASE_URL: databaseUrl.split('?')[0] });
  ws = await app.api.createWorkspace();
  await ws.createEndpoint({ url: receiver.url });
  await ws.publish();
  await receiver.waitFor(1);
}, 120_000);

afterAll(() => receiver.close());

test('migrations that run at once apply each step once between them', () => {
  expect(applied.flat().sort()).toEqual(MIGRATIONS);
});

test('every connection uses TLS where the server offers it, unasked', async () => {
  const connections = await stack.query(
    `select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name like 'hookjet%'`,
  );
  expect(connections).toEqual([{ ssl: true }]);
});

test('a change whose broadcast was lost is found all the same', async () => {
  await stack.query(`
    update endpoints set url = '${receiver.origin}/moved';
    update revisions set revision = revision + 1, changed_at = now() where uid <> 0`);
  await until(
    async () => {
      await ws.publish();
      return receiver.requests.some(({ target }) => target === '/moved');
    },
    { interval: 300 },
  );
});

test.each([
  ['is killed', 'kill', 'start'],
  ['hangs', 'freeze', 'thaw'],
] as const)(
  'while Postgres %s, settings get 503 and events still go out',
  async (_, harm, heal) => {
    // A workspace that has just changed is loaded again, which must be over before the outage.
    await ws.waitForDelivery({ event_id: (await ws.publish()).id, state: 'succeeded' });
    await stack.postgres[harm]();
    const refused = app.api.put(ws.path, { name: 'Renamed' });
    await until(async () => !(await app.isReady()));
    expect(await app.metric('hookjet_database_connected')).toBe(0);

    const { id } = await ws.publish();
    await receiver.waitFor(1, { where: ({ headers }) => headers['webhook-id'] === id });
    const { status, body, headers } = await refused;
    expect([status, body.code, headers['retry-after']]).toEqual([503, 'DATABASE_UNAVAILABLE', '2']);

    await stack.postgres[heal]();
    await until(() => app.isReady());
    expect((await app.api.put(ws.path, { name: 'Renamed' })).status).toBe(200);
  },
  120_000,
);

test('while the broker is away, a change is refused and not made', async () => {
  await stack.nats.kill();
  const { status, body } = await app.api.post(`${ws.path}/endpoints`, { url: receiver.url });
  expect([status, body.code]).toEqual([503, 'BROKER_UNAVAILABLE']);
  expect(await app.api.list(`${ws.path}/endpoints`)).toHaveLength(1);
});
