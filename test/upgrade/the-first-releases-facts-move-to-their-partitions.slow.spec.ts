import { encodeFact } from '@hookjet/records';
import {
  closeLater,
  eventually,
  runHookjet,
  RunningCommand,
  startApp,
  startReceiver,
  startStack,
  succeeded,
  until,
  type Workspace,
} from '../support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';

const OLD_FACTS = 'HOOKJET_FACTS';
/** Enough that a migration can be killed while it moves them. */
const FILLERS = 3000;
const FILLER = encodeFact({ kind: 'pack', sharedRevision: 0, decisions: [], deliveries: [] });

let main: string;

beforeAll(async () => ({ main } = await buildFirstRelease()), BUILD_TIMEOUT_MS);

test.each([1, 3])(
  'on %i NATS servers, the log goes on where it stood, and can still be rebuilt',
  async (nodes) => {
    const stack = await startStack({ HOOKJET_PARTITIONS: '3' }, { nats: { nodes } });
    expect(await runHookjet(['migrate'], { env: stack.env, main })).toMatchObject({ code: 0 });
    const [app, fanout, delivery] = await Promise.all(
      (['api', 'fanout', 'delivery'] as const).map((role) => startApp(role, stack.env, { main })),
    );
    const { api } = app;
    const [receiver, nats] = await Promise.all([startReceiver(), stack.nats.connect()]);
    closeLater(() => Promise.all([receiver.close(), nats.close()]));
    const { streams } = await nats.jetstreamManager();
    const count = async (name: string) => (await streams.info(name)).state.messages;

    const byPartition = new Map<number, Workspace>();
    while (byPartition.size < 3) {
      const ws = await api.createWorkspace();
      const [{ uid }] = await stack.query('select uid from workspaces where id = $1', [ws.id]);
      byPartition.set(Number(uid) % 3, ws);
    }
    const workspaces = [...byPartition.values()];
    for (const ws of workspaces) await ws.createEndpoint({ url: receiver.url });
    const publish = () => Promise.all(workspaces.map((ws) => ws.publishMany(20)));
    const expectLogged = (length: number) =>
      eventually(async () => {
        for (const ws of workspaces)
          expect(await ws.deliveries({ state: 'succeeded' })).toHaveLength(length);
      });

    await publish();
    await expectLogged(20);
    await nats.request('hookjet.facts', Buffer.from('not a frame'));
    await until(async () => (await api.list('/v1/set-aside')).length === 1);

    // The second lot is delivered while nothing writes the log.
    await fanout.stop();
    await publish();
    await app.stop();
    await fanout.start();
    await receiver.waitFor(120);
    await Promise.all([fanout.stop(), delivery.stop()]);
    const stoppedAt = Date.now();
    expect(await stack.query('select from log_deliveries')).toHaveLength(60);
    for (let sent = 0; sent < FILLERS; sent += 100) {
      await Promise.all(
        Array.from({ length: 100 }, () => nats.jetstream().publish('hookjet.facts', FILLER)),
      );
    }

    // One migration is killed half-way, and two more finish it together.
    const killed = new RunningCommand(['migrate'], { env: stack.env });
    await until(async () => (await count('HOOKJET_FACTS_0')) > 0);
    await killed.stop();
    expect(await count(OLD_FACTS)).toBeGreaterThan(0);
    const migrate = () => stack.run(['migrate', '--wait', '2m']);
    expect(await Promise.all([migrate(), migrate()])).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(await count(OLD_FACTS)).toBe(0);
    const others = (await count('HOOKJET_FACTS_0')) - FILLERS;
    expect(others).toBeGreaterThan(0);
    expect(others).toBeLessThan(100);
    expect(await stack.query('select from log_cursors where sequence > 0')).toHaveLength(3);
    expect((await streams.info('HOOKJET_DISPATCH_0')).config.subjects).toContain(
      'hookjet.dispatch.0.>',
    );

    app.upgrade();
    await app.start();
    await expectLogged(40);
    expect(await api.list('/v1/set-aside')).toMatchObject([{ stream: 'HOOKJET_FACTS_0' }]);
    expect(await succeeded(api.post('/v1/set-aside/retry'))).toEqual({ retried: 0, left: 1 });

    const wholeLog = () => Promise.all(workspaces.map((ws) => ws.deliveries()));
    const before = await wholeLog();
    await stack.query('truncate log_deliveries, log_bodies, log_events');
    expect(await stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
    expect(await wholeLog()).toEqual(before);
    // Retention counts from when a delivery ended, not from the migration.
    expect(
      await stack.query('select from log_deliveries where ended_at <= $1', [stoppedAt]),
    ).toHaveLength(120);
    expect(await api.list('/v1/set-aside')).toHaveLength(1);
    expect(receiver.requests).toHaveLength(120);
    await Promise.all([app.stop(), nats.close()]);
    await stack.close();
  },
  300_000,
);
