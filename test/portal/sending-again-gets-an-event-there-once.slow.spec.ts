import type { Page } from 'playwright-core';
import {
  eventIds,
  type ReplyScript,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';
import { accessibilityProblems } from './browser';
import { loseAnswers } from './network';
import { adminLink, browserForFile, field, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

async function setUp(reply: ReplyScript, delays: string[], fields: object = {}) {
  const receiver = await startReceiver({ reply });
  const workspace = await api.createWorkspace({ profile: { retry: { delays, jitter: 0 } } });
  const { id } = await workspace.createEndpoint({ url: receiver.url, ...fields });
  const change = (to: object) => succeeded(api.patch(`${workspace.path}/endpoints/${id}`, to));
  const show = async (deliveryId = '') =>
    open(await adminLink(workspace, `/endpoints/${id}/${deliveryId}`.replace(/\/$/, '')));
  return { receiver, workspace, change, show };
}

const actions = (page: Page) =>
  page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Retry|Redeliver|Send)/ })
    .allInnerTexts();

test('a retrying delivery has one action, and arrives once though the answer is lost', async () => {
  const { receiver, workspace, show } = await setUp([500, 503, 200], ['1h', '1h']);
  const event = await workspace.publish();
  const { id } = await workspace.waitForDelivery({ state: 'failed' });
  const page = await show(id);
  const drawer = page.getByRole('dialog');

  await see(drawer, 'Retry now');
  expect(await actions(page)).toEqual(['Retry now']);
  await press(drawer, 'Retry now');
  await see(drawer, 'It failed again: HTTP 503');

  await loseAnswers(page, 'POST /retry', 1);
  await press(drawer, 'Retry now');
  await see(drawer, 'The event got through');
  await see(drawer, 'it arrives a second time');
  expect(await actions(page)).toEqual(['Send again']);
  // As the second click of a slow double click would.
  await press(drawer, 'Send again');
  await see(drawer, 'Send a second copy');
  expect(await accessibilityProblems(page)).toEqual([]);

  expect(await workspace.deliveries()).toMatchObject([{ id, next_attempt_at: null }]);
  const next = await workspace.publish();
  expect(eventIds(await receiver.waitFor(4))).toEqual([event.id, event.id, event.id, next.id]);

  await press(drawer, 'Send a second copy');
  expect(eventIds(await receiver.waitFor(5)).at(-1)).toBe(event.id);
});

test("under a workspace's slow rate limit, a retry does not promise to go now", async () => {
  const { workspace, show } = await setUp(500, ['1h']);
  await workspace.publish();
  const { id } = await workspace.waitForDelivery({ state: 'failed' });
  await succeeded(api.patch(workspace.path, { rate_limit: 0.01 }));
  const page = await show(id);
  await see(page, 'It goes in its turn, after any events that wait');
  expect(await actions(page)).toEqual(['Retry']);
});

test('at an ordered endpoint, a waiting delivery leads to the one that holds it up', async () => {
  const { receiver, workspace, show } = await setUp([500, 200], ['1h'], { ordered: true });
  const ids = await workspace.publishMany(2);
  await workspace.waitForDelivery({ state: 'failed' });
  const page = await show((await workspace.waitForDelivery({ event_id: ids[1] })).id);
  const drawer = page.getByRole('dialog');

  await see(drawer, 'the one at the front keeps failing');
  expect(await actions(page)).toEqual([]);
  await follow(drawer, 'Open the delivery at the front');
  await see(drawer, 'Retry now');
  await page.keyboard.press('Escape');
  await follow(page.getByRole('navigation'), 'Endpoints');
  await see(page.getByRole('table'), 'Failing');
  await page.getByRole('table').getByRole('link').click();
  await see(page, 'Later events wait for a delivery that failed: HTTP 500');
  await follow(page, 'See why, and what to do');
  await press(drawer, 'Retry now');
  await see(drawer, 'The event got through');
  expect(eventIds(await receiver.waitFor(3))).toEqual([ids[0], ...ids]);
});

test('a failed delivery is offered only while that can get it there, and adds no copy', async () => {
  const { receiver, workspace, change, show } = await setUp([500, 'hang'], []);
  await workspace.publish();
  const { id } = await workspace.waitForDelivery({ state: 'dead' });
  await change({ suspended: true });
  const page = await show(id);
  const drawer = page.getByRole('dialog');
  await see(drawer, 'Resume it first');
  expect(await actions(page)).toEqual([]);

  await change({ suspended: false });
  await see(drawer, 'Redeliver');
  // A colleague is quicker, and the page has not heard.
  await page.route(/event_id=/, (route) => route.abort());
  await succeeded(api.post(`${workspace.path}/deliveries/${id}/redeliver`));
  await press(drawer, 'Redeliver');
  await see(drawer, 'is already on its way');
  await page.unrouteAll();
  await follow(drawer, 'Open that delivery');
  await see(drawer, 'Your server has not answered yet');
  expect(await actions(page)).toEqual([]);
  expect(receiver.requests).toHaveLength(2);
  receiver.release();
});

test('after Turn on, recovery is in plain sight, takes all, and tells retries apart', async () => {
  const { receiver, workspace, change, show } = await setUp(500, ['1h']);
  const before = await workspace.publish();
  const first = await workspace.waitForDelivery({ state: 'failed' });
  await change({ status: 'disabled' });
  await workspace.publish();
  await until(async () => (await workspace.deliveries({ state: 'cancelled' })).length === 2);
  const page = await show();
  const dialog = page.getByRole('dialog');

  await press(page, 'Turn on');
  await see(page, '2 events never got through');
  await page.reload();
  await press(page, 'Recover missed events');
  await see(dialog, '2 events will be sent');
  const since = Date.parse(`${await field(dialog, 'Since').inputValue()}+05:30`);
  expect(since).toBe(new Date(first.created_at).setSeconds(0, 0));
  expect(await accessibilityProblems(page)).toEqual([]);

  receiver.replyWith((request) => (request.json().id === before.id ? 500 : 200));
  await press(dialog, 'Recover');
  await see(page, '1 of 2 events got through, 1 is being retried.');
  await page.getByText('never got through').waitFor({ state: 'detached' });

  receiver.replyWith(200);
  const again = await workspace.waitForDelivery({ state: 'failed' });
  await succeeded(api.post(`${workspace.path}/deliveries/${again.id}/retry`));
  await see(page, '2 of 2 events got through.');
  await see(page, 'The recovery has finished');
});
