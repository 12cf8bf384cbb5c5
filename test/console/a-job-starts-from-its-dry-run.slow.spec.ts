import type { Page } from 'playwright-core';
import { field, follow, press, see } from '../portal/portal';
import { eventIds, sharedHookjet, startReceiver, succeeded, until } from '../support';
import { choose, confirm, consoleForFile, goTo, rowsOf, seeRows, select } from './console';

const hookjet = sharedHookjet();
const open = consoleForFile(() => hookjet);

/** Three events that have ended at an endpoint, which answers 200 from now on. */
async function setUp(state: 'succeeded' | 'dead') {
  const receiver = await startReceiver({ reply: state === 'dead' ? 500 : 200 });
  const ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: [] } } });
  await ws.createEndpoint({ url: receiver.url, name: 'Ledger' });
  const ids = await ws.publishMany(3, (n) => ({ reference: `INV-${n}` }));
  await until(async () => (await ws.deliveries({ state })).length === 3);
  receiver.replyWith(200);
  return { receiver, ws, ids };
}

async function start(page: Page, kind: string, action: string): Promise<void> {
  await press(page, `Start the ${kind}`);
  await confirm(page, action);
}

test('support recovers what was counted, and a changed selection must be counted again', async () => {
  const { receiver, ws, ids } = await setUp('dead');
  const page = await open('/jobs', 'support');
  await follow(page, 'Start a job');
  await press(page, 'Dry run');
  await see(page, 'Fill in at least one field');
  await field(page, 'Workspaces').fill(ws.id);
  await press(page, 'Dry run');
  await see(page, '3 deliveries would be sent again');
  expect(await rowsOf(page, 'A sample of the events').count()).toBe(3);

  await field(page, 'Reference').fill('INV-1');
  expect(await page.getByRole('button', { name: 'Start the recovery' }).count()).toBe(0);
  await press(page, 'Dry run');
  await see(page, '1 delivery would be sent again');
  expect(receiver.requests).toHaveLength(3);
  await start(page, 'recovery', 'Recover');
  await see(page, 'The recovery has finished');
  await until(() => receiver.requests.length === 4);
  expect(eventIds(receiver.requests)[3]).toBe(ids[1]);
});

test('a withdrawal takes no event that came after its dry run, and says who had got them', async () => {
  const { ws, ids } = await setUp('succeeded');
  const page = await open(`/jobs/new?kind=withdrawal&workspace=${ws.id}`);
  await press(page, 'Dry run');
  await see(page, '3 events would be withdrawn');
  const later = await ws.publish();
  await start(page, 'withdrawal', 'Withdraw');
  await see(page, '3 of 3 events withdrawn.');
  await seeRows(page, 'Deliveries of the withdrawn events', ids);
  expect((await succeeded(hookjet.api.get(`${ws.path}/events/${later.id}`))).outcome).toBe(
    'routed',
  );
  await rowsOf(page, 'Deliveries of the withdrawn events').first().getByRole('link').click();
  await see(page, 'It was taken back');
});

test('a column of ids can be pasted', async () => {
  const { ids } = await setUp('succeeded');
  const page = await open('/jobs/new?kind=erasure');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(
    `navigator.clipboard.writeText(${JSON.stringify(`${ids[0]}\r\n${ids[2]}\r\n`)})`,
  );
  await field(page, 'Event IDs').press('ControlOrMeta+v');
  await press(page, 'Dry run');
  await seeRows(page, 'A sample of the events', [ids[2], ids[0]]);
});

test('an event’s page leads to its erasure', async () => {
  const { ws, ids } = await setUp('succeeded');
  const at = `/workspaces/${ws.id}/events/${ids[0]}`;
  const page = await open(at);
  await choose(page, 'Take back', 'Erase this event');
  await press(page, 'Dry run');
  await see(page, '1 event would be erased');
  await start(page, 'erasure', 'Erase');
  await see(page, 'The erasure has finished');
  await goTo(page, at);
  await see(page, 'Its data was erased.');
});

test('a replay to one endpoint is followed and stopped, though not by support', async () => {
  const { receiver, ws } = await setUp('succeeded');
  // A replay waits while its endpoint is suspended.
  await ws.createEndpoint({ url: `${receiver.origin}/new`, name: 'Warehouse', suspended: true });
  const page = await open('/jobs/new?kind=replay');
  await field(page, 'Workspace ID').fill(ws.id);
  await select(page, 'Endpoint').selectOption('Warehouse');
  await field(page, 'Event types').fill('thing.*');
  await press(page, 'Dry run');
  await see(page, '3 events would be sent');
  await start(page, 'replay', 'Replay');
  await see(page, 'The replay is running');
  await page.getByRole('button', { name: 'Stop' }).waitFor();
  const at = new URL(page.url()).hash.slice(1);
  const cookies = await page.context().cookies();

  await goTo(page, '/jobs?kind=replay&state=running');
  await see(page, ws.id);
  await page.close();
  await page.context().clearCookies();
  const other = await open(at, 'support');
  await see(other, 'The replay is running');
  expect(await other.getByRole('button', { name: 'Stop' }).count()).toBe(0);

  await other.context().addCookies(cookies);
  await other.reload();
  await press(other, 'Stop');
  await see(other, 'The replay was stopped');
});
