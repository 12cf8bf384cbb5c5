import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeClaim } from '@hookjet/records';
import {
  Api,
  closeLater,
  connectToNats,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  until,
} from '../support';

const PRELOADED = ['troubled-threads.cjs', 'inject-bugs.cjs'];

let hookjet: Hookjet;
const fileOf = (name: string): string => join(hookjet.directory, name);

beforeAll(async () => {
  hookjet = await startHookjet(
    {
      HOOKJET_THREADS: '4',
      HOOKJET_PARTITIONS: '2',
      // No lease runs out during these tests.
      HOOKJET_LEASE_TTL: '5m',
      TEST_BUGS: 'DeliveryModule.onApplicationBootstrap',
    },
    { nodeArgs: PRELOADED.flatMap((file) => ['--require', join(__dirname, '../support', file)]) },
  );
});

async function workspaceWith(url: string) {
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url });
  return workspace;
}

it("gives every thread's metrics, and each series once", async () => {
  const workspace = await workspaceWith((await startReceiver()).url);
  await workspace.publishMany(3);
  await eventually(async () => expect(await hookjet.metric('hookjet_attempts_total')).toBe(3));

  const expected = {
    hookjet_events_accepted_total: 3,
    hookjet_deliveries_created_total: 3,
    hookjet_attempt_duration_seconds_count: 3,
    hookjet_broker_connected: 1,
    hookjet_database_connected: 1,
    hookjet_partitions: 2,
    nodejs_version_info: 1,
  };
  for (const [name, value] of Object.entries(expected)) {
    expect([name, await hookjet.metric(name)]).toEqual([name, value]);
  }
  const startedAt = await hookjet.metric('process_start_time_seconds');
  expect(Date.now() / 1000 / startedAt).toBeCloseTo(1);
  const lines = (await hookjet.ops('/metrics')).text.split('\n').filter(Boolean);
  const series = lines.map((line) => line.replace(/ \S+$/, ''));
  expect(series).toEqual([...new Set(series)]);
});

it('is neither ready nor alive while a thread is stuck', async () => {
  writeFileSync(fileOf('stuck'), '');
  await eventually(async () =>
    expect((await hookjet.ops('/readyz')).body.not_ready).toEqual(['worker', 'fanout', 'delivery']),
  );
  await expect(new Api(hookjet.opsUrl).get('/healthz', { timeout: 300 })).rejects.toThrow();
  rmSync(fileOf('stuck'));
  await until(() => hookjet.isReady());
  expect((await hookjet.ops('/healthz')).status).toBe(200);
});

it('ends with an error when a thread dies, and loses none of its lines', async () => {
  writeFileSync(fileOf('die'), '');
  expect(await hookjet.exited).toBe(1);
  rmSync(fileOf('die'));

  const logs = hookjet.logs();
  const { thread, err } = logs.find(({ msg }) => msg === 'A thread has died, so Hookjet ends');
  expect(err.message).toBe('an injected crash');
  const last = logs.filter((line) => line.thread === thread && line.msg === 'Last words');
  // The flush at the exit can overtake a write that is under way.
  expect(last.map(({ n }) => n).sort((a, b) => a - b)).toEqual([...Array(200).keys()]);
});

it('says why an app on another thread could not start', async () => {
  mkdirSync(fileOf('bugs'));
  writeFileSync(fileOf('bugs/DeliveryModule.onApplicationBootstrap'), '');
  await hookjet.start({ HOOKJET_THREADS: '2' }, 'nothing');
  expect(await hookjet.exited).toBe(1);
  rmSync(fileOf('bugs'), { recursive: true });
  expect(hookjet.output()).toContain('hookjet: TypeError: an injected bug');
});

it("takes back its predecessor's partitions, and at a stop serves until every thread has drained", async () => {
  await hookjet.start({ HOOKJET_THREADS: '2' });
  const receiver = await startReceiver({ reply: 'hang' });
  const workspace = await workspaceWith(receiver.url);
  await workspace.publish();
  await receiver.waitFor(1);

  const exited = hookjet.stop();
  await eventually(async () => {
    expect((await hookjet.ops('/readyz')).body.not_ready).toEqual(['stopping']);
    expect(await hookjet.metric('hookjet_partitions_held', { role: 'projector' })).toBe(0);
  });
  await workspace.publish({ id: 'during-the-stop' });
  receiver.release();
  expect(await exited).toBe(0);
  expect(hookjet.logs().at(-1).msg).toBe('Hookjet has stopped');

  // Its claim is ended, so a successor does not have to wait for it.
  const nats = await connectToNats(hookjet.nats.url);
  closeLater(() => nats.close());
  const { streams } = await nats.jetstreamManager();
  const last = await streams.getMessage('HOOKJET_CLAIMS', { last_by_subj: 'hookjet.claims' });
  expect(decodeClaim(Buffer.from(last.data))).toMatchObject({
    parts: [],
    ends: [[expect.any(String), true]],
  });
});
