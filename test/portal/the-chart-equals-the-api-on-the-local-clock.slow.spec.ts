import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { eventually, sharedHookjet, succeeded, type Workspace } from '../support';
import { logOldDeliveries } from '../support/old-deliveries';
import { accessibilityProblems, launchBrowser, newTab } from './browser';
import { adminLink, see } from './portal';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
/** Two days after Los Angeles put its clocks back. */
const NOW = Date.parse('2025-11-04T20:07:13Z');
const JUST_INSIDE_A_DAY = NOW - DAY + 1000;
const SUCCEEDED = [
  ...Array.from({ length: 31 * 24 * 5 }, (_, n) => NOW - 1 - n * 12 * MINUTE),
  ...[DAY, 7 * DAY, 30 * DAY].flatMap((span) => [NOW - span + 1000, NOW - span - 1000]),
];

const hookjet = sharedHookjet();
let browser: Browser;
let workspace: Workspace;

beforeAll(async () => {
  [browser, workspace] = await Promise.all([launchBrowser(), hookjet.api.createWorkspace()]);
  const { id: endpointId } = await workspace.createEndpoint({ url: 'https://unused.test/' });
  await logOldDeliveries(hookjet, { workspace, endpointId }, SUCCEEDED);
  await logOldDeliveries(hookjet, { workspace, endpointId }, [JUST_INSIDE_A_DAY], 'dead');
});
afterEach(() => Promise.all(browser.contexts().map((window) => window.close())));
afterAll(() => browser.close());

async function open(query: string, options: BrowserContextOptions): Promise<Page> {
  const { page } = await newTab(await browser.newContext({ locale: 'en-GB', ...options }));
  await page.clock.setFixedTime(NOW);
  await page.goto(await adminLink(workspace, encodeURIComponent(`/deliveries?${query}`)));
  await barsOf(page).first().waitFor();
  return page;
}

const chartOf = (page: Page): Locator =>
  page.getByRole('listbox', { name: 'Deliveries over time' });
const barsOf = (page: Page): Locator => chartOf(page).getByRole('option');
const labelsOf = (page: Page): Promise<string[]> =>
  barsOf(page).evaluateAll((bars) => bars.map((bar) => bar.getAttribute('aria-label')));
const succeededIn = (label: string): number => Number(/(\d+) succeeded/.exec(label)?.[1] ?? 0);
const within = (span: number): number[] => SUCCEEDED.filter((time) => time >= NOW - span);

test.each([
  ['America/Los_Angeles', 'Sun 2 Nov: 125 succeeded'],
  ['Asia/Kolkata', 'Sun 2 Nov: 120 succeeded'],
  ['Asia/Kathmandu', 'Sun 2 Nov: 120 succeeded'],
])('in %s each bar is a local day, and each period is whole', async (timeZone, sunday) => {
  const page = await open('chart=month', { timezoneId: timeZone });
  const dayOf = new Intl.DateTimeFormat('en-CA', { timeZone });
  const days = within(30 * DAY).map((time) => dayOf.format(time));
  const truth = [...new Set(days)].sort().map((day) => days.filter((it) => it === day).length);
  const query = new URLSearchParams({
    since: new Date(NOW - 30 * DAY).toISOString(),
    until: new Date(NOW).toISOString(),
    bucket: '1d',
    time_zone: timeZone,
  });
  const { data } = await succeeded(hookjet.api.get(`${workspace.path}/deliveries/stats?${query}`));

  const labels = await labelsOf(page);
  expect(labels.map(succeededIn)).toEqual(truth);
  expect(data.map((bucket) => bucket.succeeded)).toEqual(truth);
  expect(labels.map((label) => label.replace(',', ''))).toContain(sunday);
  for (const [period, span] of [
    ['Last 30 days', 30 * DAY],
    ['Last 7 days', 7 * DAY],
    ['Last 24 hours', DAY],
    ['Last hour', 60 * MINUTE],
  ] as const) {
    await page.getByLabel('Chart period').selectOption(period);
    await see(page, new RegExp(`^${within(span).length.toLocaleString('en')} succeeded`));
  }
});

test('the chart and the log let go of a delivery together, without loading anew', async () => {
  const page = await open('period=day&state=dead', { timezoneId: 'UTC' });
  await see(page, '1 failed or retrying');
  await see(page, `made-at-${JUST_INSIDE_A_DAY}`);
  await page.evaluate(`new MutationObserver(() => {
    window.hasLoaded ||= !!document.querySelector('[aria-label=Loading]');
  }).observe(document.body, { childList: true, subtree: true })`);

  await page.clock.setFixedTime(NOW + 2000);
  // A tab that comes back into view refreshes at once.
  await page.evaluate("dispatchEvent(new Event('visibilitychange'))");
  await see(page, '0 failed or retrying');
  await see(page, 'No deliveries match');
  expect(await page.evaluate('window.hasLoaded')).toBe(false);
});

test('a bar gives its numbers to the keyboard and to a finger', async () => {
  const viewport = { width: 360, height: 800 };
  const page = await open('chart=month', { timezoneId: 'UTC', hasTouch: true, viewport });
  const labels = await labelsOf(page);
  const expectReading = async (label: string): Promise<void> => {
    await see(page, label);
    const active = await chartOf(page).getAttribute('aria-activedescendant');
    expect(await page.locator(`[id="${active}"]`).getAttribute('aria-label')).toBe(label);
  };

  await page.getByLabel('Chart period').focus();
  for (const [key, index] of [
    ['Tab', -1],
    ['ArrowLeft', -2],
    ['Home', 0],
    ['ArrowLeft', 0],
    ['ArrowRight', 1],
  ] as const) {
    await page.keyboard.press(key);
    await expectReading(labels.at(index));
  }
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.press('Tab');
  await eventually(async () => expect(await page.getByText(labels[1]).count()).toBe(0));

  for (const index of [7, 20]) {
    await barsOf(page).nth(index).tap();
    await expectReading(labels[index]);
  }
});
