import type { Locator, Page } from 'playwright-core';
import { browserForFile, press } from '../portal/portal';
import { type AppView, type Hookjet, until } from '../support';

export type Role = 'admin' | 'provisioner' | 'support' | 'viewer';

export const addressOf = ({ url }: AppView, page: string): string => `${url}/console/#${page}`;

export const keyField = (page: Page): Locator => page.getByLabel('Operator key', { exact: true });

export async function signIn(page: Page, key: string): Promise<void> {
  await keyField(page).fill(key);
  await press(page, 'Sign in');
  await page.getByRole('navigation', { name: 'Sections' }).waitFor();
}

/** Opens a page, signed in with the root key or with a new key of a role. One session a test. */
export function consoleForFile(hookjet: () => AppView): (at: string, role?: Role) => Promise<Page> {
  const open = browserForFile();
  return async (at, role) => {
    const page = await open(addressOf(hookjet(), at));
    await signIn(
      page,
      role ? (await hookjet().api.createOperator(role)).token : hookjet().operatorKey,
    );
    return page;
  };
}

export const goTo = (page: Page, at: string): Promise<unknown> =>
  page.goto(`${page.url().split('#')[0]}#${at}`);

export const heading = (page: Page, name: string): Promise<void> =>
  page.getByRole('heading', { level: 1, name, exact: true }).waitFor();

export const dialog = (page: Page): Locator => page.getByRole('dialog');

export const rowsOf = (page: Page, table: string): Locator =>
  page.getByRole('table', { name: table, exact: true }).locator('tbody tr');

/** Waits until the table has just these rows, each known by a part of its text. */
export async function seeRows(page: Page, table: string, texts: string[]): Promise<void> {
  await until(async () => {
    const rows = await rowsOf(page, table).allInnerTexts();
    expect(rows).toEqual(texts.map((text) => expect.stringContaining(text)));
    return true;
  });
}

/** Confirms the dialog, and waits for it to close. */
export async function confirm(page: Page, action: string): Promise<void> {
  const button = dialog(page).getByRole('button', { name: action, exact: true });
  await button.click();
  await button.waitFor({ state: 'detached' });
}

export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await press(page, menu);
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

export const select = (within: Page | Locator, name: string): Locator =>
  within.getByRole('combobox', { name, exact: true });

/** Reads the secret that is being shown once, and puts it away. */
export async function takeSecret(page: Page, label: string): Promise<string> {
  const secret = await dialog(page).getByRole('group', { name: label, exact: true }).innerText();
  await page.getByLabel('I have copied it').check();
  await press(page, 'Done');
  return secret;
}

export async function search(page: Page, text: string): Promise<void> {
  await page.getByLabel('Search everything').fill(text);
  await page.keyboard.press('Enter');
}

/** Stores each message in JetStream, as a producer that waits for no answer of Hookjet's would. */
export async function store(hookjet: Hookjet, subject: string, ...messages: string[]) {
  const nats = await hookjet.nats.connect();
  for (const message of messages) await nats.jetstream().publish(`hookjet.${subject}`, message);
  await nats.close();
}
