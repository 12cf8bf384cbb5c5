import type { Page } from 'playwright-core';
import { sharedHookjet, startReceiver, succeeded, until } from '../support';
import { accessibilityProblems } from './browser';
import { loseAnswers } from './network';
import { adminLink, browserForFile, field, follow, linkFor, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const focused = (page: Page) => page.locator(':focus');
const twoTypes = (n: number) => ({ type: n % 3 ? 'order.placed' : 'invoice.paid' });

async function chooseFromMenu(page: Page, item: string): Promise<void> {
  await press(page, 'More actions');
  await page.getByRole('menuitem', { name: item }).click();
}

test('waiting retries are counted and sent now, by keyboard', async () => {
  const receiver = await startReceiver({ reply: 503 });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const { id } = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publishMany(3);
  await until(async () => (await workspace.deliveries({ state: 'failed' })).length === 3);
  receiver.replyWith(200);
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));

  await see(page, '3 retries are waiting');
  await press(page, 'More actions');
  await see(page.getByRole('menu'), 'Failures that wait for their next try');
  await see(page.getByRole('menu'), 'Those that were given up or cancelled');
  await see(page.getByRole('menu'), 'Any from a period, even if they were never sent here');
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.press('Escape');

  await button(page, 'Retry waiting now').press('Enter');
  await see(page.getByRole('dialog'), '3 retries will go.');
  await button(page, 'Retry now').press('Enter');
  await see(focused(page), '3 retries were brought forward');
  await button(page, 'Retry waiting now').waitFor({ state: 'detached' });
  await receiver.waitFor(6);
  expect(await accessibilityProblems(page)).toEqual([]);

  await follow(page, 'Audit log');
  await see(page, 'asked for an early retry of waiting deliveries');
  expect(receiver.requests).toHaveLength(6);
});

test('a new endpoint is offered the earlier events after its secret, until they are sent', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const earlier = await workspace.publishMany(6, twoTypes);
  const page = await open(await adminLink(workspace, '/endpoints/new'));
  const dialog = page.getByRole('dialog');
  const counted = page.waitForResponse(/\/replays$/);
  await field(page, 'URL').fill(receiver.url);
  await field(page, 'URL').press('Enter');
  await counted;
  await see(dialog, 'Signing secret');
  expect(await page.getByText('earlier events').count()).toBe(0);
  await press(dialog, 'Done');
  await see(page, '6 earlier events can be sent to this endpoint');

  await page.reload();
  await see(page, '6 earlier events can be sent to this endpoint');
  expect(receiver.requests).toEqual([]);
  await press(page, 'Send earlier events');
  await see(dialog, '6 events will be sent');
  await press(dialog, 'Send');
  await see(focused(page), '6 events were sent');
  const ids = () => receiver.requests.map(({ headers }) => headers['webhook-id']);
  expect(ids().sort()).toEqual(earlier.toSorted());
  expect(await button(page, 'Send earlier events').count()).toBe(0);

  await chooseFromMenu(page, 'Replay past events');
  await see(dialog, 'There is nothing to send');
  expect(await button(page, 'Replay').isDisabled()).toBe(true);
  await dialog.getByLabel('All of them').check();
  await see(dialog, '6 events will be sent');
  await dialog.getByLabel('Period').selectOption('Chosen times');
  await dialog.getByLabel('Only some event types').check();
  const types = dialog.getByRole('textbox', { name: 'Event types and patterns' });
  await types.fill('in*voice');
  await types.press('Enter');
  await see(dialog, /^in\*voice \w+/);
  expect(await button(page, 'Replay').isDisabled()).toBe(true);
  await types.press('Backspace');
  await types.fill('invoice.*');
  await types.press('Enter');
  await see(dialog, '2 events will be sent');
  expect(await accessibilityProblems(page)).toEqual([]);
  await loseAnswers(page, 'POST /replays', 1);
  await press(dialog, 'Replay');
  await see(page, '2 events were sent');
  expect(ids().slice(6).sort()).toEqual([earlier[0], earlier[3]].sort());
  expect(await api.list(`${workspace.path}/jobs`)).toHaveLength(2);
});

test('a long replay shows its progress and can be stopped, which a reload still shows', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  await workspace.publishMany(400);
  const { id } = await workspace.createEndpoint({ url: receiver.url, rate_limit: 1 });
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));

  await press(page, 'No, thanks');
  await chooseFromMenu(page, 'Replay past events');
  await see(page, 'At its rate limit, that takes 6.7 minutes or more.');
  await button(page, 'Replay').press('Enter');
  await see(focused(page), /[1-9]\d* of 400 events queued/);
  await page.getByRole('progressbar', { name: 'Replaying past events' }).waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await see(focused(page), 'The replay was stopped');

  await page.reload();
  await see(page, /of 400 events had been queued for sending/);
  await press(page, 'Dismiss');
  await page.getByText('The replay was stopped').waitFor({ state: 'detached' });
  await succeeded(api.delete(`${workspace.path}/endpoints/${id}`));
});

test('the page is told of each refusal that the routes would give', async () => {
  const { url } = await startReceiver();
  const workspace = await api.createWorkspace();
  const kept = await api.createWorkspace({ profile: { replay: { operator_only: true } } });
  const [admin, member] = [
    await workspace.createUser({ admin: true }),
    await workspace.createUser(),
  ];
  const shared = await workspace.createEndpoint({ url });
  const own = await workspace.createEndpoint({ url, scope: 'user', user_id: member });
  const off = await workspace.createEndpoint({ url });
  await succeeded(api.patch(`${workspace.path}/endpoints/${off.id}`, { status: 'disabled' }));
  const refusals = async (ws: typeof workspace, user: string, { id }) => {
    const client = api.as((await linkFor(ws, user)).token);
    const offer = await succeeded(client.get(`/v1/portal/endpoints/${id}`));
    const codeOf = async (route: string) => {
      const body = { since: new Date(0), dry_run: true };
      return (await client.post(`${ws.path}/endpoints/${id}/${route}`, body)).body.code ?? null;
    };
    const told = [offer.replay_refusal, offer.retry_refusal];
    expect(told).toEqual([await codeOf('replays'), await codeOf('retry-waiting')]);
    return told;
  };

  expect(await refusals(workspace, admin, shared)).toEqual([null, null]);
  expect(await refusals(workspace, member, own)).toEqual([null, null]);
  expect(await refusals(workspace, admin, own)).toEqual([null, 'NOT_ENDPOINT_OWNER']);
  expect(await refusals(workspace, admin, off)).toEqual(['ENDPOINT_DISABLED', 'ENDPOINT_DISABLED']);
  await kept.publish();
  const theirs = await kept.createEndpoint({ url });
  const theirAdmin = await kept.createUser({ admin: true });
  expect(await refusals(kept, theirAdmin, theirs)).toEqual(['OPERATOR_REQUIRED', null]);

  const page = await open(`${(await linkFor(kept, theirAdmin)).url}&page=/endpoints/${theirs.id}`);
  await press(page, 'More actions');
  await page.getByRole('menuitem', { name: 'Recover missed events' }).waitFor();
  expect(await page.locator('body').innerText()).not.toMatch(/Replay|earlier event|Retry waiting/);
});
