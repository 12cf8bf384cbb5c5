import type { Browser } from 'playwright-core';
import { startReceiver, startStack, until, type Receiver, type Workspace } from '../support';
import { accessibilityProblems, launchBrowser, newTab, newWindow, type Tab } from './browser';
import { adminLink, see } from './portal';

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>';
const PUBLIC_URL = 'https://hooks.example.test/webhooks';

let browser: Browser;
let provider: Receiver;
let stranger: Receiver;
let workspace: Workspace;
let link: string;

/** A provider's site: a logo, and a page that frames the portal and shows what it is told. */
const startSite = () =>
  startReceiver({
    reply: ({ target }) =>
      target === '/logo.svg'
        ? { headers: { 'content-type': 'image/svg+xml' }, body: LOGO }
        : {
            headers: { 'content-type': 'text/html' },
            body: `<script>onmessage = ({ data }) => (document.title = data.type)</script>
              <iframe src="${link}&theme=dark" width="900" height="600"></iframe>`,
          },
  });

async function visit(url: string): Promise<Tab> {
  const tab = await newTab(await newWindow(browser));
  await tab.page.goto(url);
  return tab;
}

beforeAll(async () => {
  [browser, provider, stranger] = await Promise.all([launchBrowser(), startSite(), startSite()]);
  const stack = await startStack({
    HOOKJET_PARTITIONS: '1',
    HOOKJET_PORTAL_NAME: 'Example & Co',
    HOOKJET_PORTAL_COLOR: '#ffd400',
    HOOKJET_PORTAL_LOGO_URL: `${provider.origin}/logo.svg`,
    HOOKJET_PORTAL_ORIGINS: provider.origin,
    HOOKJET_PUBLIC_URL: PUBLIC_URL,
  });
  const app = await stack.startApp('up');
  workspace = await app.api.createWorkspace();
  const given = await adminLink(workspace);
  expect(given.split('#')[0]).toBe(`${PUBLIC_URL}/portal/`);
  link = given.replace(PUBLIC_URL, app.url);
});

afterAll(() => browser.close());

test("it shows the provider's name, logo and colour, legibly even if that is pale", async () => {
  const { page, faults } = await visit(link);
  await see(page, 'No endpoints yet');
  await see(page.getByRole('banner'), 'Example & Co');
  await until(() => page.evaluate('document.querySelector("header img").naturalWidth === 40'));
  const button = page.getByRole('link', { name: 'Add endpoint' });
  expect(await button.evaluate((node) => getComputedStyle(node).backgroundColor)).toBe(
    'rgb(255, 212, 0)',
  );
  expect([await accessibilityProblems(page), faults]).toEqual([[], []]);
});

test('an origin that is not listed cannot frame it', async () => {
  const { page, faults } = await visit(stranger.origin);
  await until(() => faults.some((fault) => fault.includes('frame-ancestors')));
  expect(await page.frameLocator('iframe').locator('#root').count()).toBe(0);
});

test('a listed origin frames it, sets its theme, and is told when the link ends', async () => {
  const { page, faults } = await visit(provider.origin);
  const frame = page.frameLocator('iframe').locator('html');
  await see(frame, 'No endpoints yet');
  expect(await frame.getAttribute('data-mantine-color-scheme')).toBe('dark');

  const [user] = await workspace.api.list(`${workspace.path}/users`);
  await workspace.api.put(`${workspace.path}/users/${user.id}`, { active: false });
  await see(frame, 'Your account is deactivated');
  await until(async () => (await page.title()) === 'hookjet.portal.expired');
  expect(faults).toEqual([]);
});
