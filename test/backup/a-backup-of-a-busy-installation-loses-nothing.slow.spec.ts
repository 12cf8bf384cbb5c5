import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import {
  Api,
  type App,
  eventually,
  type Receiver,
  runHookjet,
  startApp,
  startReceiver,
  startStack,
  succeeded,
  temporaryDirectory,
  until,
  Workspace,
} from '../support';

const PATIENT = { retry: { delays: ['2s'], repeat_last: true } };

const idsAt = (receiver: Receiver) => receiver.requests.map((each) => each.json().id);
const loggedIds = async (ws: Workspace, state: string) =>
  (await ws.deliveries({ state })).map(({ event_id }) => event_id);

test('hookjet up is backed up under load, and comes back in another directory', async () => {
  const env = { HOOKJET_ALLOW_NETWORKS: '127.0.0.0/8', HOOKJET_PARTITIONS: '2' };
  const first = await startApp('up', env);
  const keys = JSON.parse(readFileSync(join(first.directory, '.hookjet/keys.json'), 'utf8'));
  const api = new Api(first.url, keys.operator_key);
  const [healthy, broken, collapsed] = await Promise.all(
    [200, 500, 200].map((reply) => startReceiver({ reply })),
  );
  const busy = await api.createWorkspace();
  const stuck = await api.createWorkspace({ profile: PATIENT });
  const holding = await api.createWorkspace({
    profile: { event_types: [{ name: 'thing.happened', collapse_window: '15s' }] },
  });
  const { secret } = await busy.createEndpoint({ url: healthy.url });
  await stuck.createEndpoint({ url: broken.url, ordered: true });
  await holding.createEndpoint({ url: collapsed.url });
  const inOrder = await stuck.publishMany(150);
  await stuck.waitForDelivery({ state: 'failed' });
  const before = await busy.publishMany(2000);
  const held = await holding.publishMany(2, (n) => ({ collapse_key: 'k', data: { n } }));

  const folder = join(temporaryDirectory(), 'backup');
  let backup;
  void runHookjet(['backup', folder], { cwd: first.directory }).then((it) => (backup = it));
  const during: string[] = [];
  while (!backup) during.push(...(await busy.publishMany(5)));
  expect(backup).toMatchObject({ code: 0, stdout: expect.stringContaining('keep it safe') });
  expect(statSync(join(folder, 'backup.json')).mode & 0o777).toBe(0o600);
  await healthy.waitFor(before.length + during.length);
  await first.stop();
  expect(idsAt(healthy).sort()).toEqual([...before, ...during].sort());

  const HOOKJET_DATA_DIR = join(temporaryDirectory(), 'data');
  const restored = await runHookjet(['restore', folder], { env: { HOOKJET_DATA_DIR } });
  expect(restored).toMatchObject({ code: 0, stderr: '' });
  for (const receiver of [broken, collapsed]) receiver.requests.length = 0;
  broken.replyWith(200);
  const second = await startApp('up', { ...env, HOOKJET_DATA_DIR });
  const again = ({ id }: Workspace) => new Workspace(new Api(second.url, keys.operator_key), id);

  await eventually(async () =>
    expect(await loggedIds(again(stuck), 'succeeded')).toEqual(inOrder.toReversed()),
  );
  expect(idsAt(broken)).toEqual(inOrder);
  await eventually(async () => {
    const logged = new Set(await loggedIds(again(busy), 'succeeded'));
    expect(before.filter((id) => !logged.has(id))).toEqual([]);
    expect(await again(busy).counts()).toMatchObject({ succeeded: logged.size, pending: 0 });
  });
  await again(holding).waitForDelivery({ event_id: held[1], state: 'succeeded' });
  const { id } = await again(busy).publish();
  const { body } = await again(busy).waitForDelivery({ event_id: id, state: 'succeeded' });
  const last = healthy.requests.find(({ text }) => text === body);
  expect(new Webhook(secret).verify(last.text, last.headers)).toMatchObject({ id });
  expect(second.logs().filter(({ level }) => level === 'error')).toEqual([]);
  await second.stop();
});

test('outside servers are restored onto a cluster, with the events that nothing had read', async () => {
  const source = await startStack({ HOOKJET_PARTITIONS: '1' });
  const roles = ['api', 'fanout', 'delivery'] as const;
  const [api, fanout] = await Promise.all(roles.map((role) => source.startApp(role)));
  const [early, late] = await Promise.all([startReceiver(), startReceiver()]);
  const ws = await api.api.createWorkspace();
  await ws.createEndpoint({ url: early.url });
  const done = await ws.publishMany(3);
  await until(async () => (await loggedIds(ws, 'succeeded')).length === 3);
  await succeeded(api.api.post('/v1/suspend'));
  const suspended = await ws.publishMany(3);
  await until(async () => (await loggedIds(ws, 'pending')).length === 3);
  await fanout.stop();
  const unread = await ws.publishMany(3);
  await ws.createEndpoint({ url: late.url });
  const forBoth = await ws.publishMany(3);

  const folder = temporaryDirectory();
  expect(await source.run(['backup', folder])).toMatchObject({ code: 0 });
  await source.close();
  const { HOOKJET_OPERATOR_KEY, HOOKJET_SECRETS_KEY } = source.env;
  const target = await startStack(
    { HOOKJET_OPERATOR_KEY, HOOKJET_SECRETS_KEY },
    { nats: { nodes: 3 } },
  );
  expect(await target.run(['restore', folder])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('when Hookjet starts: 3'),
  });
  const app: App = await target.startApp('up');
  const restored = new Workspace(app.api, ws.id);
  expect(await succeeded(app.api.get('/v1/status'))).toMatchObject({ suspended: true });
  await succeeded(app.api.post('/v1/resume'));

  await until(async () => (await loggedIds(restored, 'succeeded')).length === 15);
  expect(idsAt(early).sort()).toEqual([...done, ...suspended, ...unread, ...forBoth].sort());
  expect(idsAt(late).sort()).toEqual(forBoth.toSorted());
  const { body } = await restored.waitForDelivery({ event_id: unread[0] });
  expect(early.requests.map(({ text }) => text)).toContain(body);
  expect(await app.metric('hookjet_streams_lost_total')).toBe(0);
  await target.close();
});
