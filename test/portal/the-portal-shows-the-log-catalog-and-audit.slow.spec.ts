import { readFileSync } from 'node:fs';
import {
  eventually,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
  type Workspace,
} from '../support';
import { accessibilityProblems } from './browser';
import { adminLink, block, browserForFile, field, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();
let workspace: Workspace;
let ids: string[];

beforeAll(async () => {
  const { url } = await startReceiver({
    reply: (request) => (request.json().data.n === 0 ? 500 : 200),
  });
  workspace = await api.createWorkspace({
    profile: {
      retry: { delays: [] },
      event_types: [{ name: 'thing.happened', description: 'It did.', example: { n: 42 } }],
    },
  });
  await workspace.createEndpoint({ url, name: 'Ledger' });
  ids = await workspace.publishMany(23);
  await until(async () => (await workspace.deliveries({ state: 'succeeded,dead' })).length === 23);
});

test('the log is counted, paged and filtered, and survives a lost connection', async () => {
  const page = await open(await adminLink(workspace, '/deliveries'));
  const rows = page.locator('tbody tr');
  const expectRows = (count: number) =>
    eventually(async () => expect(await rows.count()).toBe(count));

  await see(page, '22 succeeded');
  await see(page, '1 failed');
  await expectRows(20);
  await press(page, 'Next');
  await expectRows(3);
  await page.getByLabel('Status').selectOption('Failed');
  await expectRows(1);
  await see(rows, 'HTTP 500');
  await field(page, 'Search').fill(ids[1]);
  await see(page, 'No deliveries match');

  await page.context().setOffline(true);
  await follow(page, 'Audit log');
  await see(page, 'The server could not be reached');
  await page.context().setOffline(false);
  await see(page, 'added the endpoint');
});

test("the catalog has examples and a download, and the code is the API's", async () => {
  const page = await open(await adminLink(workspace, '/catalog'));

  expect(JSON.parse(await block(page, 'Example data'))).toEqual({ n: 42 });
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download OpenAPI'),
  ]);
  const { webhooks } = JSON.parse(readFileSync(await download.path(), 'utf8'));
  expect(Object.keys(webhooks)).toContain('thing.happened');

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await follow(page, 'Verify');
  await page.getByRole('tab', { name: 'Python' }).click();
  await press(page, 'Copy python code');
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const { body } = await api.get(`${workspace.path}/verification-code`);
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(body.python);
});

test('a read-only link shows the log, and offers no change and no secret', async () => {
  const user_id = await workspace.createUser({ admin: true });
  const { url } = await succeeded(
    api.post(`${workspace.path}/portal-links`, { user_id, read_only: true }),
  );
  const page = await open(`${url}&page=/endpoints/new`);
  const offers = page.locator('a, button').filter({
    hasText:
      /^(Add endpoint|Edit|Send test.*|Reveal|Rotate|Redeliver|Retry now|Send again|Recover.*)$/,
  });

  await see(page, 'Read-only');
  await see(page, 'Ledger');
  expect(await offers.count()).toBe(0);
  await follow(page, 'Ledger');
  await page.locator('tbody tr').getByRole('link').first().click();
  await see(page.getByRole('dialog'), 'Attempt');
  expect(await offers.count()).toBe(0);
});

test('an endpoint says that its creator left, moves only with its credentials, and can revoke its secrets', async () => {
  const ws = await api.createWorkspace();
  const user_id = await ws.createUser({ admin: true });
  const { id } = await ws.createEndpoint({
    url: 'https://old.test/',
    user_id,
    headers: { 'X-Key': 'hush' },
  });
  await succeeded(api.delete(`${ws.path}/users/${user_id}`));
  const page = await open(await adminLink(ws, `/endpoints/${id}`));
  await see(page, 'The user who created this endpoint was deleted');

  const dialog = page.getByRole('dialog');
  await press(page, 'Rotate');
  await dialog.getByLabel('Revoke every old secret now').check();
  await press(dialog, 'Rotate');
  await see(dialog, 'Your new secret');
  expect((await ws.endpoint(id)).previous_secret_expires_at).toBeNull();

  const editor = await open(await adminLink(ws, `/endpoints/${id}/edit`));
  await field(editor, 'URL').fill('https://new.test/');
  await press(editor, 'Save changes');
  await see(editor, 'Must be given again or removed');
  expect(await field(editor, 'Header 1 value').getAttribute('aria-invalid')).toBe('true');
  await field(editor, 'Header 1 value').fill('fresh');
  await press(editor, 'Save changes');
  await see(editor, 'The endpoint was saved');
});

test.each([
  ['light', 1280],
  ['dark', 360],
] as const)('every section is accessible and fits, %s at %i px', async (colorScheme, width) => {
  const page = await open(await adminLink(workspace));
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width, height: 800 });
  for (const [name, content] of [
    ['Endpoints', 'Ledger'],
    ['Ledger', '22 succeeded'],
    ['Catalog', 'It did.'],
    ['Verify', 'What is signed'],
    ['Audit log', 'added the endpoint'],
  ]) {
    await page.getByRole('link', { name, exact: true }).press('Enter');
    await see(page, content);
    expect([name, await accessibilityProblems(page)]).toEqual([name, []]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
  expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe(colorScheme);
});
