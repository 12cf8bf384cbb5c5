import type { Browser, BrowserContext, Locator, Page } from 'playwright-core';
import { succeeded, type Workspace } from '../support';
import type { SharedHookjet } from '../support/shared';
import { launchBrowser, newTab, newWindow, type Tab } from './browser';

export interface Link {
  url: string;
  token: string;
  expiresAt: number;
}

export async function linkFor(workspace: Workspace, user: string, life?: string): Promise<Link> {
  const { url, expires_at } = await succeeded(
    workspace.api.post(`${workspace.path}/portal-links`, { user_id: user, expires_in: life }),
  );
  return { url, token: url.split('#token=')[1], expiresAt: Date.parse(expires_at) };
}

/** A link for a new admin of the workspace, which opens on `page`. */
export async function adminLink(workspace: Workspace, page = '/'): Promise<string> {
  const { url } = await linkFor(workspace, await workspace.createUser({ admin: true }));
  return `${url}&page=${page}`;
}

/** One browser for a file, which fails if any tab threw or broke the content security policy. */
export function browserForFile(): (url: string) => Promise<Page> {
  let browser: Browser;
  let window: BrowserContext;
  const tabs: Tab[] = [];
  beforeAll(async () => {
    browser = await launchBrowser();
    window = await newWindow(browser);
    // A window is slow to open, and closes with its last tab.
    await window.newPage();
  });
  afterEach(async () => {
    await Promise.all(tabs.map(({ page }) => page.close()));
    await window.clearCookies();
  });
  afterAll(async () => {
    await browser.close();
    expect(tabs.flatMap(({ faults }) => faults)).toEqual([]);
  });
  return async (url) => {
    const tab = await newTab(window);
    tabs.push(tab);
    await tab.page.goto(url);
    return tab.page;
  };
}

type Within = Page | Locator;

export const press = (within: Within, name: string): Promise<void> =>
  within.getByRole('button', { name, exact: true }).click();

export const follow = (within: Within, name: string): Promise<void> =>
  within.getByRole('link', { name, exact: true }).click();

export const field = (within: Within, name: string): Locator =>
  within.getByRole('textbox', { name, exact: true });

/** Waits until the text is on the screen. */
export const see = (within: Within, text: string | RegExp): Promise<void> =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

/** The text of a block of code, such as a secret or a body. */
export const block = (within: Within, name: string): Promise<string> =>
  within.getByRole('group', { name, exact: true }).innerText();

/** Chooses from an endpoint's menu, and confirms. */
export async function act(page: Page, item: string, confirmation = item): Promise<void> {
  await press(page, 'More actions');
  await page.getByRole('menuitem', { name: item }).click();
  await press(page.getByRole('dialog'), confirmation);
}

/** Ends every link of the workspace now. */
export async function expireLinks(
  hookjet: Pick<SharedHookjet, 'query'>,
  { id }: Workspace,
): Promise<void> {
  await hookjet.query(
    `update portal_links set expires_at = now() - interval '1 second'
     where workspace_uid = (select uid from workspaces where id = $1)`,
    [id],
  );
}

/** The message beside a field, once it is marked as wrong. */
export async function faultOf(within: Within, name: string): Promise<string> {
  const marked = within.locator('[aria-invalid=true]').and(field(within, name));
  const id = (await marked.getAttribute('aria-describedby'))!
    .split(' ')
    .find((each) => each.endsWith('error'));
  return within.locator(`[id="${id}"]`).innerText();
}
