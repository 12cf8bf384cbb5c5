import { eventIds, type Hookjet, startHookjet, startReceiver, until } from '../support';
import { customerOf, sendersAt } from './neighbours';

let hookjet: Hookjet;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
});

const fanoutLagOf = (workspace: string) =>
  hookjet.metric('hookjet_busiest_workspace_fanout_lag_seconds', { workspace });

test('a large body for 300 endpoints that hang leaves room for a neighbour', async () => {
  const [hanging, healthy] = [await startReceiver({ reply: 'hang' }), await startReceiver()];
  const profile = { timeout: '2m', retry: { delays: ['1h'] } };
  const large = await customerOf(hookjet.api, hanging, 300, { profile });
  const neighbour = await customerOf(hookjet.api, healthy, 1);
  await large.publish({ data: { text: 'x'.repeat(500_000) } });
  await hanging.waitFor(300);

  const { id } = await neighbour.publish();
  expect(eventIds(await healthy.waitFor())).toEqual([id]);
  expect(await hookjet.metric('hookjet_attempts_open')).toBeGreaterThanOrEqual(300);
  hanging.release();
});

test("a neighbour's event goes while a long list is still going through filters", async () => {
  const receiver = await startReceiver();
  // Only every hundredth matches, and each has to search the whole list to find that out.
  const fields = (n: number) => ({
    filter: `items[?n == \`${n % 100 ? -n : 69_999}\` || n == \`${70_000 + n}\`]`,
  });
  const costly = await customerOf(hookjet.api, receiver, 300, { fields });
  const neighbour = await customerOf(hookjet.api, receiver, 1);
  const data = { items: Array.from({ length: 70_000 }, (_, n) => ({ n })) };
  const ids = [(await costly.publish({ data })).id];
  await until(async () => (await fanoutLagOf(costly.id)) > 0);
  ids.push((await costly.publish({ data: { items: [{ n: 69_999 }] } })).id);
  await neighbour.publish();

  await receiver.waitFor(7, { timeout: 90_000 });
  expect(sendersAt(receiver).slice(-3)).toEqual(Array(3).fill(costly.id));
  await until(async () => (await fanoutLagOf(costly.id)) === 0);
  await until(async () => (await costly.deliveries({ state: 'succeeded' })).length === 6);
  expect(await costly.deliveries()).toHaveLength(6);
  expect(hookjet.output()).not.toContain('lost a lease');
});

test('an ordered endpoint stays in order as its workspace turns heavy and light again', async () => {
  const [ordered, others] = [await startReceiver(), await startReceiver()];
  const fields = () => ({ event_types: ['flood'] });
  const workspace = await customerOf(hookjet.api, others, 40, { fields });
  await workspace.createEndpoint({ url: ordered.url, ordered: true });
  const heavy = () => hookjet.metric('hookjet_heavy_workspaces');
  // It is heavy from the first of these on: each costs more than a share of the shared subject.
  const flood = () => ({ type: 'flood', data: { text: 'x'.repeat(800_000) } });
  const ids: string[] = [];

  others.replyWith('hang');
  for (let round = 1; round <= 3; round++) {
    await until(async () => (await heavy()) === 0);
    ids.push(...(await workspace.publishMany(41, (n) => (n === 20 ? flood() : { data: { n } }))));
    await others.waitFor(40 * round);
    expect(await heavy()).toBe(1);
    ids.push(...(await workspace.publishMany(20)));
    others.release();
  }
  expect(eventIds(await ordered.waitFor(ids.length))).toEqual(ids);
});
