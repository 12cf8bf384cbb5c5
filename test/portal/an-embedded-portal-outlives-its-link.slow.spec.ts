// The provider's page is the snippet in the manual, on one HTTPS site. The portal is on another.
import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import type { Browser } from 'playwright-core';
import {
  issueServerCertificate,
  type Hookjet,
  type Receiver,
  type Reply,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';
import { launchBrowser, newTab } from './browser';
import { expireLinks, field, follow, linkFor, press, see } from './portal';

const SNIPPET = /```html\n([^]*?)```/.exec(readFileSync('docs/portal.md', 'utf8'))![1];

/** What Chromium does in another site's frame when it blocks third parties. Its headless shell has no such setting. */
const DENY_STORAGE = `if (parent !== window) for (const name of ['localStorage', 'sessionStorage'])
  Object.defineProperty(window, name, { get() { throw new DOMException('Access is denied', 'SecurityError'); } });`;

let browser: Browser;
let hookjet: Hookjet;
let provider: Receiver;
let answerForLink: () => Promise<Reply>;

beforeAll(async () => {
  const tls = await issueServerCertificate(undefined, ['hooks.test', 'provider.test']);
  provider = await startReceiver({
    tls,
    hostname: 'provider.test',
    reply: ({ target }) =>
      target === '/webhooks-link'
        ? answerForLink()
        : { headers: { 'content-type': 'text/html' }, body: SNIPPET },
  });
  const ingress = await startReceiver({
    tls,
    hostname: 'hooks.test',
    reply: ({ method, target, headers, body }, response) => {
      httpRequest(hookjet.url + target, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      )
        .on('error', () => response.destroy())
        .end(body);
      return 'hang';
    },
  });
  [browser, hookjet] = await Promise.all([
    launchBrowser(),
    startHookjet({
      HOOKJET_PARTITIONS: '1',
      HOOKJET_PORTAL_ORIGINS: provider.origin,
      HOOKJET_PUBLIC_URL: ingress.origin,
    }),
  ]);
});

afterAll(() => browser.close());

const NO_SESSION: Reply = { status: 401, body: '{"error":"Sign in"}' };

/** The provider's route gives the `failures` first, and then links for the `user`. */
async function embed(failures: Reply[] = []) {
  const workspace = await hookjet.api.createWorkspace();
  const site = { failures, user: await workspace.createUser({ admin: true, name: 'First admin' }) };
  answerForLink = async () =>
    site.failures.shift() ??
    linkFor(workspace, site.user).then(
      ({ url }) => ({ body: JSON.stringify({ url: `${url}&page=/endpoints` }) }),
      () => NO_SESSION,
    );
  const window = await browser.newContext({ ignoreHTTPSErrors: true, reducedMotion: 'reduce' });
  await window.addInitScript(DENY_STORAGE);
  const { page, faults } = await newTab(window);
  await page.goto(provider.origin);
  const frame = page.frameLocator('iframe').locator('html');
  await see(frame, 'No endpoints yet');
  return { workspace, site, page, frame, faults };
}

afterEach(() => Promise.all(browser.contexts().map((window) => window.close())));

test('a form that is submitted as the link expires is saved, even if renewals fail at first', async () => {
  const { workspace, site, frame, faults } = await embed([NO_SESSION]);
  await follow(frame, 'Add endpoint');
  await field(frame, 'URL').fill('http://hooks.test/kept');
  site.failures.push(NO_SESSION);
  await expireLinks(hookjet, workspace);
  await press(frame, 'Create endpoint');

  await see(frame, 'Your endpoint is ready');
  await press(frame, 'Done');
  await see(frame.getByRole('heading'), 'hooks.test/kept');
  expect(await hookjet.api.list(`${workspace.path}/endpoints`)).toHaveLength(1);
  expect([site.failures, faults]).toEqual([[], []]);
  expect(provider.requests.map(({ target }) => target)).not.toContain('/undefined');
});

test('a renewal keeps the page and its filters, and a reload of the frame asks for a link', async () => {
  const { workspace, page, frame } = await embed();
  await follow(frame, 'Deliveries');
  const status = frame.getByRole('combobox', { name: 'Status' });
  await status.selectOption('dead');
  const steps = await page.evaluate('history.length');
  const renewed = page.waitForResponse('**/webhooks-link');
  await expireLinks(hookjet, workspace);
  await renewed;
  await page.waitForResponse((answer) => answer.url().includes('state=dead') && answer.ok());
  expect(await status.inputValue()).toBe('dead');
  expect(page.frames()[1].url()).not.toContain('token');
  expect(await page.evaluate('history.length')).toBe(steps);

  await Promise.all([
    page.waitForResponse('**/webhooks-link'),
    frame.evaluate(() => location.reload()),
  ]);
  await see(frame, 'First admin');
});

test("another user's link gets nothing of the first user's work", async () => {
  const { workspace, site, frame } = await embed();
  await follow(frame, 'Add endpoint');
  await field(frame, 'URL').fill('http://hooks.test/private');
  site.user = await workspace.createUser({ admin: true, name: 'Second admin' });
  await expireLinks(hookjet, workspace);
  await press(frame, 'Create endpoint');
  await see(frame, 'Second admin');
  await see(frame, 'No endpoints yet');
  expect(await hookjet.api.list(`${workspace.path}/endpoints`)).toEqual([]);
});

test('a deactivated user is told so, and goes on once they are active again', async () => {
  const { workspace, site, frame } = await embed();
  const setActive = (active: boolean) =>
    succeeded(hookjet.api.patch(`${workspace.path}/users/${site.user}`, { active }));
  await setActive(false);
  await see(frame, 'Your account is deactivated');
  await until(async () => (await frame.getByRole('navigation').count()) === 0);
  await setActive(true);
  await see(frame, 'No endpoints yet');
});
