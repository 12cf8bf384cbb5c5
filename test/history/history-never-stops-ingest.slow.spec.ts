import {
  eventIds,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  until,
  type Workspace,
} from '../support';
import { resubscribeSlowly } from '../support/open-change';

const MIB = 2 ** 20;
/** `LIMIT_MB=200` sends 2 GB through, which takes minutes. */
const LIMIT_MB = Number(process.env.LIMIT_MB ?? 30);

let hookjet: Hookjet;
afterEach(() => hookjet.close());

const status = async () => (await hookjet.api.get('/v1/status')).body.broker;
const bodyOf = (bytes: number) => () => ({ data: { text: 'x'.repeat(bytes) } });

async function succeededInLog(): Promise<number> {
  const sql = `select count(*)::int from log_deliveries where state = 'succeeded'`;
  return (await hookjet.query(sql))[0].count;
}

async function healthyWorkspaces(count: number): Promise<Workspace[]> {
  // It forgets each request, since together they would not fit in memory.
  const receiver = await startReceiver({ reply: () => ((receiver.requests.length = 0), 200) });
  const create = async () => {
    const workspace = await hookjet.api.createWorkspace();
    await workspace.createEndpoint({ url: receiver.url });
    return workspace;
  };
  return Promise.all(Array.from({ length: count }, create));
}

/** In batches, with no more `ahead` of the log than that many. Any refusal throws. */
async function sendThrough(workspaces: Workspace[], { batches, events, bytes, ahead }) {
  const before = await succeededInLog();
  const logged = (count: number) =>
    until(async () => (await succeededInLog()) >= before + count * events, { interval: 10 });
  for (let sent = 0; sent < batches; sent++) {
    await logged(sent + 1 - ahead);
    await workspaces[sent % workspaces.length].publishMany(events, bodyOf(bytes));
  }
  await logged(batches);
  expect(await succeededInLog()).toBe(before + batches * events);
}

test('ten times the storage limit goes through with no refusal, and the log is whole', async () => {
  hookjet = await startHookjet({
    HOOKJET_STORAGE_LIMIT: `${LIMIT_MB}MB`,
    HOOKJET_RETENTION_INTERVAL: '2s',
  });
  const workspaces = await healthyWorkspaces(2);
  await sendThrough(workspaces, { batches: 200, events: LIMIT_MB / 10, bytes: MIB / 2, ahead: 3 });

  for (const workspace of workspaces) {
    const deliveries = await workspace.deliveries({ state: 'succeeded' });
    expect(deliveries).toHaveLength(10 * LIMIT_MB);
    expect((await workspace.delivery(deliveries.at(-1).id)).body.length).toBeGreaterThan(MIB / 2);
  }
  await eventually(async () =>
    expect((await status()).storage_bytes).toBeLessThan((LIMIT_MB / 2) * MIB),
  );
  expect((await status()).storage_bytes).toBeGreaterThan((LIMIT_MB / 10) * MIB);
  expect((await status()).history_missing_seconds).toBeGreaterThan(0);
  expect(await hookjet.metric('hookjet_history_missing_seconds')).toBeGreaterThan(0);
}, 400_000);

const login = { user: 'hookjet', password: 'secret' };
const accounts = { HOOKS: { users: [login], jetstream: { max_bytes_required: true } } };

test.each([
  ['a cluster', '90MB', { nodes: 3 }],
  [
    'streams with sizes',
    '120MB',
    { credentials: login, config: { authorization: undefined, accounts } },
  ],
])('bursts are accepted into a small store that is full of history: %s', async (_, limit, nats) => {
  const env = { HOOKJET_STORAGE_LIMIT: limit, HOOKJET_PARTITIONS: '1' };
  hookjet = await startHookjet(env, { nats });
  const workspaces = await healthyWorkspaces(1);
  await sendThrough(workspaces, { batches: 12, events: 10, bytes: 100_000, ahead: 2 });
  // Each is more than is left above the history: of the store, or of a stream's 15 MB.
  const events = 'credentials' in nats ? 60 : 130;
  // They are many, so that some begin while the last is still reported as the workspace's backlog.
  await sendThrough(workspaces, { batches: 15, events, bytes: 100_000, ahead: 1 });
});

test('a workspace that is stuck in fan-out does not pin the history behind it', async () => {
  hookjet = await startHookjet({ HOOKJET_STORAGE_LIMIT: '30MB', HOOKJET_PARTITIONS: '1' });
  // A replica that does not fan out can accept events for a workspace whose change is open.
  const { api } = await hookjet.stack.startApp('api');
  const receiver = await startReceiver();
  const stuck = await api.createWorkspace();
  const endpoint = await stuck.createEndpoint({ url: receiver.url });
  const ids = [(await stuck.publish()).id];
  await stuck.waitForDelivery({ state: 'succeeded' });
  const others = await healthyWorkspaces(1);

  const commit = await resubscribeSlowly(hookjet.stack, stuck, endpoint.id, ['thing.happened']);
  for (let round = 0; round < 3; round++) {
    ids.push(...(await stuck.publishMany(3)));
    await sendThrough(others, { batches: 5, events: 20, bytes: 100_000, ahead: 2 });
  }
  expect(receiver.requests).toHaveLength(1);

  // The next owner has to find them again in the stream.
  await hookjet.restart();
  await commit();
  await eventually(() => expect(eventIds(receiver.requests).sort()).toEqual(ids.sort()));
});

test('what the log has yet to read never gives way, and a rebuild afterwards loses nothing', async () => {
  const env = { HOOKJET_STORAGE_LIMIT: '30MB', HOOKJET_PARTITIONS: '1' };
  hookjet = await startHookjet(env, { postgres: {} });
  const workspaces = await healthyWorkspaces(1);
  const [workspace] = workspaces;
  await sendThrough(workspaces, { batches: 10, events: 2, bytes: 500_000, ahead: 2 });

  await hookjet.stack.postgres.stop();
  // It ends in a refusal, since nothing from the outage may go.
  let accepted = 0;
  const publish = () => hookjet.api.post('/v1/events', workspace.event(bodyOf(500_000)()));
  let answer = await publish();
  for (; answer.status === 202 && accepted < 80; answer = await publish()) accepted++;
  expect(answer.body.code).toBe('BROKER_FULL');
  await hookjet.stack.postgres.start();

  await until(() => hookjet.isReady());
  await until(async () => (await succeededInLog()) === 20 + accepted);
  await eventually(async () => expect((await status()).storage_bytes).toBeLessThan(15 * MIB));
  const readLog = async () => {
    const rows = [];
    for (const { id } of await workspace.deliveries()) {
      const { body, ...rest } = await workspace.delivery(id);
      rows.push({ ...rest, isWhole: body?.length > 500_000 });
    }
    return rows;
  };
  const before = await readLog();
  expect(before.filter(({ isWhole }) => isWhole)).toHaveLength(20 + accepted);
  expect((await hookjet.stack.run(['rebuild-log'])).code).toBe(0);
  expect(await readLog()).toEqual(before);
});
