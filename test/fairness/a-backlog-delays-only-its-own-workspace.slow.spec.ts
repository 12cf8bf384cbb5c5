import { decodeFact } from '@hookjet/records';
import { type App, eventually, type Stack, startReceiver, startStack, until } from '../support';
import { customerOf, sendersAt } from './neighbours';

// Each stage is started only once the backlog stands before it, so that no race decides a count.

let stack: Stack;
let api: App;

beforeEach(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  api = await stack.startApp('api', {}, { args: ['--no-worker'] });
});
afterEach(() => stack.close());

async function fanOut(deliveries: number): Promise<App> {
  const fanout = await stack.startApp('fanout');
  await until(async () => (await fanout.metric('hookjet_deliveries_created_total')) === deliveries);
  return fanout;
}

async function streams() {
  return (await (await stack.nats.connect()).jetstreamManager()).streams;
}

/** The type of each delivery that fan-out has made, in order. */
async function typesFannedOut(): Promise<string[]> {
  const [manager, types] = [await streams(), []];
  for (let seq = 1; seq <= (await manager.info('HOOKJET_FACTS_0')).state.last_seq; seq++) {
    const fact = decodeFact(
      Buffer.from((await manager.getMessage('HOOKJET_FACTS_0', { seq })).data),
    );
    if (fact.kind === 'pack')
      types.push(...fact.deliveries.map(({ delivery }) => delivery.eventType));
  }
  return types;
}

test('one event is fanned out and sent ahead of 40,000 deliveries that came before it', async () => {
  // On one server, the small one's connection would wait to be accepted behind the large one's.
  const [receiver, ofSmall] = [await startReceiver(), await startReceiver()];
  let sentBefore: number;
  ofSmall.replyWith(() => ((sentBefore = receiver.requests.length), 200));
  const [large, small] = [
    await customerOf(api.api, receiver, 20),
    await customerOf(api.api, ofSmall, 1),
  ];
  await large.publishMany(2000);
  await small.publish({ type: 'small.one' });

  const fanout = await fanOut(40_001);
  expect((await typesFannedOut()).indexOf('small.one')).toBeLessThan(10_000);
  expect(await fanout.metric('hookjet_heavy_workspaces')).toBe(1);

  const delivery = await stack.startApp('delivery');
  await until(() => sentBefore !== undefined);
  expect(sentBefore).toBeLessThan(4000);
  await eventually(async () => {
    const busiest = 'hookjet_busiest_workspace_attempts_per_second';
    const rates = [large, small].map(({ id }) => delivery.metric(busiest, { workspace: id }));
    expect(await rates[0]).toBeGreaterThan(await rates[1]);
  });
});

test('two backlogs get half of the sends each, whichever came first', async () => {
  const receiver = await startReceiver();
  // The receiver accepts hundreds of connections slowly, and the first to come would keep it busy.
  const profile = { concurrency: 4 };
  const [first, second] = [
    await customerOf(api.api, receiver, 10, { profile }),
    await customerOf(api.api, receiver, 10, { profile }),
  ];
  await first.publishMany(1000);
  await second.publishMany(1000);
  await fanOut(20_000);

  await stack.startApp('delivery');
  await receiver.waitFor(10_000, { timeout: 60_000 });
  const ofFirst = sendersAt(receiver)
    .slice(0, 10_000)
    .filter((id) => id === first.id).length;
  expect(Math.abs(ofFirst - 5000)).toBeLessThan(1000);
});

test('a large body is stored once, however many endpoints get it', async () => {
  // Each filter searches the whole list, so that the event takes many turns.
  const fields = (n: number) => ({ filter: `items[?@ == \`${n}\`]` });
  const workspace = await customerOf(api.api, await startReceiver(), 100, { fields });
  await workspace.publish({ data: { items: Array.from({ length: 100_000 }, (_, n) => n) } });
  await fanOut(100);

  for (const stream of ['HOOKJET_DISPATCH_0', 'HOOKJET_FACTS_0']) {
    expect((await (await streams()).info(stream)).state.bytes).toBeLessThan(700_000);
  }
});
