import {
  type App,
  busiestSecond,
  eventIds,
  eventually,
  type Stack,
  startReceiver,
  startStack,
  until,
} from '../support';

let stack: Stack;
let front: App;
let replicas: App[];

const held = (app: App) => app.metric('hookjet_partitions_held', { role: 'delivery' });
const holding = (apps: App[], shares: number[]) =>
  eventually(async () => expect(await Promise.all(apps.map(held))).toEqual(shares));

beforeAll(async () => {
  // Credentials and TLS on both stores, as a production deployment has them.
  stack = await startStack(
    { HOOKJET_LEASE_TTL: '5s' },
    {
      nats: { tls: true, credentials: { user: 'hookjet', password: 'a p@ss/w#rd:%' } },
      postgres: { tls: true },
    },
  );
  await stack.migrate();
  [front, , ...replicas] = await Promise.all([
    stack.startApp('api'),
    stack.startApp('fanout'),
    stack.startApp('delivery'),
  ]);
});

it('after a clean stop with 500 queued, two replicas send each once', async () => {
  const receiver = await startReceiver({ reply: { delay: 300 } });
  const workspace = await front.api.createWorkspace({ profile: { concurrency: 4 } });
  await workspace.createEndpoint({ url: receiver.url });
  const ids = await workspace.publishMany(600);
  await receiver.waitFor(4);

  expect(await replicas[0].stop()).toBe(0);
  expect(ids.length - receiver.requests.length).toBeGreaterThanOrEqual(500);
  receiver.replyWith({ delay: 5 });
  [replicas[1]] = await Promise.all([stack.startApp('delivery'), replicas[0].start()]);

  await holding(replicas, [8, 8]);
  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(600),
  );
  expect(eventIds(receiver.requests).sort()).toEqual(ids.sort());
  await receiver.close();
});

it('a limit of 2 a second holds across replicas and a change of owner', async () => {
  const receiver = await startReceiver();
  const workspace = await front.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, rate_limit: 2 });
  const ids = await workspace.publishMany(10);
  await receiver.waitFor(2);

  const consumers = await Promise.all(
    replicas.map((app) => app.metric('hookjet_backlog_deliveries')),
  );
  await replicas[consumers[0] > 0 ? 0 : 1].restart();

  await eventually(async () => {
    const log = await workspace.deliveries();
    expect(log.map((each) => [each.state, each.attempt_count])).toEqual(
      ids.map(() => ['succeeded', 1]),
    );
  });
  expect(receiver.requests).toHaveLength(10);
  expect(busiestSecond(receiver.requests)).toBeLessThanOrEqual(2);
  await receiver.close();
});

it("an ordered endpoint keeps its order, and its head's attempts, under each new owner", async () => {
  await holding(replicas, [8, 8]);
  let stuckAt = 40;
  const receiver = await startReceiver({
    reply: (request) => (request.json().data.n === stuckAt ? 500 : 200),
  });
  const retry = { delays: ['500ms'], repeat_last: true, give_up_after: '1h' };
  const workspace = await front.api.createWorkspace({ profile: { retry } });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const ids = await workspace.publishMany(120);
  const triesOf = (n: number) => eventIds(receiver.requests).filter((id) => id === ids[n]).length;

  for (const end of ['stop', 'kill'] as const) {
    await workspace.waitForDelivery({ event_id: ids[stuckAt], state: 'failed' });
    const owner = await until(async () => {
      for (const app of replicas) if (await app.metric('hookjet_backlog_deliveries')) return app;
    });
    await owner[end]();
    ids.push((await workspace.publish()).id);
    const tries = triesOf(stuckAt);
    await Promise.all([owner.start(), until(() => triesOf(stuckAt) > tries)]);
    expect(triesOf(stuckAt + 1)).toBe(0);
    stuckAt = end === 'stop' ? 80 : -1;
  }

  await eventually(() => expect([...new Set(eventIds(receiver.requests))]).toEqual(ids));
  const head = await workspace.waitForDelivery({ event_id: ids[40], state: 'succeeded' });
  expect([head.attempt_count, head.attempts.length]).toEqual([triesOf(40), triesOf(40)]);
  await receiver.close();
});

it('the survivor of a crash takes over, and logs the cut-off attempt as interrupted', async () => {
  await holding(replicas, [8, 8]);
  const receiver = await startReceiver({ reply: ['hang', 200] });
  const workspace = await front.api.createWorkspace({ profile: { timeout: '2m' } });
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish();
  await workspace.waitForDelivery({ state: 'delivering' });

  const owner = (await replicas[0].metric('hookjet_attempts_open')) > 0 ? 0 : 1;
  await replicas[owner].kill();

  await until(async () => (await held(replicas[1 - owner])) === 16);
  const { attempts } = await workspace.waitForDelivery({ state: 'succeeded' });
  expect(attempts.map((each: { error_code: string }) => each.error_code)).toEqual([
    'interrupted',
    null,
  ]);
  expect(receiver.requests[1].body).toEqual(receiver.requests[0].body);
  await receiver.close();
});
