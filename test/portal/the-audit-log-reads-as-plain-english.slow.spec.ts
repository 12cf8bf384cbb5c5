import { sharedHookjet, succeeded } from '../support';
import { accessibilityProblems } from './browser';
import { browserForFile, linkFor, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

test('it says who, for whom, what, and from what to what', async () => {
  const workspace = await api.createWorkspace({ name: 'Acme' });
  const ada = await workspace.createMember({ name: 'Ada', admin: true });
  const bob = await workspace.createMember({ name: 'Bob' });
  const url = 'https://hooks.test/in';
  const ledger = await workspace.createEndpoint({
    url,
    name: 'Ledger',
    user_id: bob.id,
    rate_limit: 5,
  });
  const gone = await workspace.createEndpoint({ url, name: `<b>${'Old'.repeat(30)}` });
  const change = { rate_limit: 2, url: `${url}/token`, headers: { 'X-Key': 'hush' } };
  const forBob = { headers: { 'x-on-behalf-of': bob.id } };
  await succeeded(ada.api.patch(`${workspace.path}/endpoints/${ledger.id}`, change, forBob));
  await succeeded(ada.api.delete(`${workspace.path}/endpoints/${gone.id}`));
  await succeeded(api.put(`${workspace.path}/users/${bob.id}`, { active: false }));
  const [latest] = await api.list(`${workspace.path}/audit-log`);

  const page = await open(`${(await linkFor(workspace, ada.id)).url}&page=/audit`);
  const table = page.getByRole('table', { name: 'Audit log' });
  const row = (text: string) => table.getByRole('row').filter({ hasText: text });
  await see(table, 'deactivated Bob');
  await see(table, `Ada deleted the endpoint ${gone.name}`);
  const changed = row('Ada changed the endpoint Ledger on behalf of Bob').getByRole('listitem');
  expect(await changed.allTextContents()).toEqual([
    'Path or query of the URL: Changed',
    expect.stringMatching(/^Rate limit: from 5 requests a second .* to 2 requests a second$/),
    'Header X-Key: Added',
  ]);
  const text = (await table.innerText()).replace(/\S+@example\.test/g, '');
  const raw = [ada.id, ada.keyId, bob.id, ledger.id, gone.id, 'hush', 'token', '_'];
  expect(raw.filter((each) => text.includes(each))).toEqual([]);
  expect(await table.getByRole('link').allInnerTexts()).toEqual(['Ledger', 'Ledger']);

  const time = new Date(latest.created_at).toLocaleTimeString('en-GB', {
    timeZone: 'Asia/Kolkata',
  });
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 900 });
    await see(row('deactivated Bob'), time);
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
  await table.getByRole('link').first().press('Enter');
  await page.getByRole('heading', { name: 'Ledger' }).waitFor();
});
