import type { Locator, Page } from 'playwright-core';
import {
  eventually,
  type Json,
  type Receiver,
  sharedHookjet,
  startReceiver,
  succeeded,
  type Workspace,
} from '../support';
import { logOldDeliveries } from '../support/old-deliveries';
import { accessibilityProblems } from './browser';
import { adminLink, browserForFile, field, follow, press, see } from './portal';

const HOUR = 3_600_000;
/** Midnight in the browser's zone. */
const FIRST = Date.parse('2025-11-01T00:00+05:30');

const hookjet = sharedHookjet();
const openUrl = browserForFile();
let workspace: Workspace;
let receiver: Receiver;
let archive: Json;
let dead: Json;
let good: Json;

beforeAll(async () => {
  receiver = await startReceiver({ reply: [500, 200] });
  workspace = await hookjet.api.createWorkspace({
    profile: { retry: { delays: [] }, ids: { per_recipient_prefix: 'msg_' } },
  });
  const { url } = receiver;
  archive = await workspace.createEndpoint({ url, name: 'Archive', event_types: ['thing.*'] });
  await workspace.createEndpoint({ url, name: 'Ledger' });
  const hours = Array.from({ length: 45 }, (_, n) => FIRST + n * HOUR);
  await logOldDeliveries(hookjet, { workspace, endpointId: archive.id }, hours);
  await workspace.publish({ type: 'invoice.paid', reference: 'INV 10%42&x' });
  dead = await workspace.waitForDelivery({ state: 'dead' });
  good = await succeeded(hookjet.api.post(`${workspace.path}/deliveries/${dead.id}/redeliver`));
  await workspace.waitForDelivery({ state: 'succeeded', event_id: dead.event_id });
});

const open = async (page: string): Promise<Page> =>
  openUrl(await adminLink(workspace, encodeURIComponent(page)));
const rowsOf = (page: Page): Locator => page.locator('tbody tr').filter({ visible: true });
const select = (page: Page, name: string): Locator =>
  page.getByRole('combobox', { name, exact: true });

/** Waits for a page of the old deliveries, given by the hours of its first and last rows. */
const seeHours = (page: Page, newest: number, oldest: number): Promise<void> =>
  eventually(async () => {
    const rows = await rowsOf(page).allInnerTexts();
    const hours = rows.map((row) => (Number(/made-at-(\d+)/.exec(row)?.[1]) - FIRST) / HOUR);
    expect([hours[0], hours.at(-1)]).toEqual([newest, oldest]);
  });

test('the filters, the page and the period outlast Reload, Back, Forward and the drawer', async () => {
  const page = await open('/deliveries');
  await select(page, 'Chart period').selectOption('Last 7 days');
  await select(page, 'Endpoint').selectOption('Archive');
  await select(page, 'Status').selectOption('Succeeded');
  for (const part of ['thing', '.*']) {
    await field(page, 'Search').pressSequentially(part);
    await page.waitForURL((url) => url.hash.endsWith(part));
  }
  await seeHours(page, 44, 25);
  await press(page, 'Next');
  await seeHours(page, 24, 5);
  const address = page.url();

  await rowsOf(page).first().getByRole('link').click();
  await page.reload();
  await see(page.getByRole('dialog'), `made-at-${FIRST + 24 * HOUR}`);
  await page.keyboard.press('Escape');
  await page.waitForURL(address);
  await follow(page, 'Catalog');
  await page.goBack();
  await seeHours(page, 24, 5);
  const fields = ['Chart period', 'Endpoint', 'Status'].map((name) => select(page, name));
  expect(
    await Promise.all([...fields, field(page, 'Search')].map((each) => each.inputValue())),
  ).toEqual(['week', archive.id, 'succeeded', 'thing.*']);
  await press(page, 'Previous');
  await seeHours(page, 44, 25);

  // Back past Previous, the drawer and Next. All of the typing is one more step.
  for (let step = 0; step < 5; step++) await page.goBack();
  await eventually(async () => expect(await field(page, 'Search').inputValue()).toBe(''));
  expect(await select(page, 'Status').inputValue()).toBe('succeeded');
  await page.goForward();
  await eventually(async () => expect(await field(page, 'Search').inputValue()).toBe('thing.*'));
});

test('the endpoints and the audit log keep their page too', async () => {
  const many = await hookjet.api.createWorkspace();
  await Promise.all(
    Array.from({ length: 21 }, (_, n) => many.createEndpoint({ url: `https://n${n}.test/` })),
  );
  const page = await openUrl(await adminLink(many));
  const previous = page.getByRole('button', { name: 'Previous', disabled: false });
  for (const section of ['Endpoints', 'Audit log']) {
    await follow(page, section);
    await press(page, 'Next');
    await page.reload();
    await rowsOf(page).first().waitFor();
    expect(await rowsOf(page).count()).toBeLessThan(20);
    await previous.waitFor();
  }
});

test('junk in the address is passed over', async () => {
  const junk = 'state=constructor&chart=%&period=__proto__&from=1&until=9999-99-99&search=%00';
  const page = await open(`/endpoints/${archive.id}?${junk}&after=bm8&after=%FF`);

  await seeHours(page, 44, 25);
  await see(page, 'No deliveries in this period');
  expect(page.url()).not.toContain('after=');
});

test('from and until are local times, and a row has its exact time and event id on a phone', async () => {
  const page = await open('/deliveries?until=2025-11-01T02:00+05:30');
  await seeHours(page, 1, 0);
  await page.setViewportSize({ width: 360, height: 800 });
  const [from, until] = ['From', 'Until'].map((name) => page.getByLabel(name, { exact: true }));
  await from.fill('2025-11-01T03:00');
  await until.fill('2025-11-01T06:00');
  await seeHours(page, 5, 3);
  await page.reload();
  await seeHours(page, 5, 3);
  expect(await until.inputValue()).toBe('2025-11-01T06:00');
  await see(rowsOf(page), '1 Nov 2025, 05:00:00');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);

  await until.fill('2025-11-01T02:00');
  await see(page, 'Must be later than From');
  await until.press('Backspace');
  await until.blur();
  await see(page, 'Enter a whole date and time');
  expect(await accessibilityProblems(page)).toEqual([]);

  await select(page, 'Time').selectOption('Last hour');
  await eventually(async () => expect(await rowsOf(page).count()).toBe(2));
  expect(await from.inputValue()).toBe('');
});

test('one box finds a delivery by any id, and a failure that was made good says so', async () => {
  const page = await open('/deliveries');
  const sentId = receiver.requests[0].headers['webhook-id'];
  for (const [text, count] of [
    [` ${sentId} `, 2],
    [dead.id, 1],
    ['invoice.*', 2],
    ['order.*', 0],
    ['INV 10%42&x', 2],
  ] as const) {
    await field(page, 'Search').fill(text);
    await eventually(async () => expect(await rowsOf(page).count()).toBe(count));
  }
  const toGood = rowsOf(page).last().getByRole('link', { name: 'Made good' });
  expect(await toGood.getAttribute('href')).toContain(good.id);
  expect(await accessibilityProblems(page)).toEqual([]);

  await follow(rowsOf(page).last(), 'invoice.paid');
  const drawer = page.getByRole('dialog');
  for (const text of [sentId, 'INV 10%42&x', 'Made good']) {
    await see(drawer, text);
  }
  await follow(drawer, 'See the delivery that succeeded');
  await see(drawer, good.id);
  await page.keyboard.press('Escape');
  expect(await field(page, 'Search').inputValue()).toBe('INV 10%42&x');
});
