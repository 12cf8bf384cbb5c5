import {
  type App,
  closeLater,
  eventually,
  startReceiver,
  startStack,
  succeeded,
  until,
  type Workspace,
} from '../support';

const PARTITIONS = 4;
const held = (app: App) => app.metric('hookjet_partitions_held', { role: 'projector' });

test('workers share the partitions, take over from one that dies, and stand back for a rebuild', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: String(PARTITIONS) });
  const [app, other] = await Promise.all(
    (['api', 'worker', 'fanout', 'delivery'] as const).map((role) => stack.startApp(role)),
  );
  const receiver = await startReceiver();
  closeLater(() => receiver.close());
  const byPartition = new Map<number, Workspace>();
  while (byPartition.size < PARTITIONS) {
    const ws = await app.api.createWorkspace();
    const [{ uid }] = await stack.query('select uid from workspaces where id = $1', [ws.id]);
    byPartition.set(Number(uid) % PARTITIONS, ws);
  }
  const workspaces = [...byPartition.values()];
  for (const ws of workspaces) await ws.createEndpoint({ url: receiver.url });
  const publish = () => Promise.all(workspaces.map((ws) => ws.publishMany(200)));
  const expectLogged = (count: number) =>
    eventually(async () => {
      for (const ws of workspaces)
        expect(await ws.deliveries({ state: 'succeeded' })).toHaveLength(count);
      expect((await succeeded(app.api.get('/v1/status'))).log.lag_messages).toBe(0);
    });

  await until(async () => (await held(app)) === 2 && (await held(other)) === 2);
  await publish();
  await expectLogged(200);

  await publish();
  await other.kill();
  await expectLogged(400);
  expect(await held(app)).toBe(PARTITIONS);

  await Promise.all([other.start(), publish()]);
  await expectLogged(600);
  await until(async () => (await held(other)) === 2);
  await stack.query('truncate log_deliveries, log_bodies, log_events');
  const [rebuild] = await Promise.all([stack.run(['rebuild-log']), publish()]);
  expect(rebuild).toMatchObject({ code: 0 });
  await expectLogged(800);
  expect(receiver.requests).toHaveLength(800 * PARTITIONS);
  expect([...app.logs(), ...other.logs()].filter(({ level }) => level === 'error')).toEqual([]);
});
