import { sharedHookjet, startReceiver, succeeded } from '../support';
import { accessibilityProblems } from './browser';
import { delayAnswers } from './network';
import { adminLink, block, browserForFile, field, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

async function openEndpoint(fields: object = {}) {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const endpoint = await workspace.createEndpoint({ url: receiver.url, ...fields });
  const page = await open(await adminLink(workspace, `/endpoints/${endpoint.id}`));
  return {
    receiver,
    workspace,
    endpoint,
    page,
    path: `${workspace.path}/endpoints/${endpoint.id}`,
  };
}

test("saving over a colleague's change is a conflict, and then keeps both", async () => {
  const { receiver, page, path } = await openEndpoint({ headers: { 'X-Old': 'old' } });
  await follow(page, 'Edit');
  await press(page, 'Add header');
  await field(page, 'Header 2 name').fill('X-Mine');
  await field(page, 'Header 2 value').fill('mine');
  await succeeded(
    api.patch(path, { name: 'Ledger', headers: { 'X-Old': 'old', 'X-Theirs': 'theirs' } }),
  );

  await press(page, 'Save changes');
  await see(page.getByRole('alert'), 'Someone else made changes while you were editing');
  await see(page.getByRole('alert'), 'Headers: X-Old, X-Theirs');
  expect(await field(page, 'Name').inputValue()).toBe('Ledger');
  expect(Object.keys((await api.get(path)).body.headers)).toEqual(['X-Old', 'X-Theirs']);
  expect(await accessibilityProblems(page)).toEqual([]);

  await press(page, 'Save changes');
  await press(page, 'Send test');
  const [{ headers }] = await receiver.waitFor(1);
  expect(headers).toMatchObject({ 'x-old': 'old', 'x-mine': 'mine', 'x-theirs': 'theirs' });
});

test('on a slow network, Edit waits for the latest values', async () => {
  const { endpoint, page, path } = await openEndpoint({ name: 'Old' });
  await see(page, 'Signing secret');
  await page.route(`**/${endpoint.id}`, (route) => route.abort());
  await succeeded(api.patch(path, { name: 'New' }));
  const slow = await delayAnswers(page, `GET /${endpoint.id}`);
  await follow(page, 'Edit');
  await slow.answered;
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  expect(await field(page, 'Name').count()).toBe(0);
  slow.release();
  expect(await field(page, 'Name').inputValue()).toBe('New');
});

test('edits that were left behind come back on top of the latest values, until they are cancelled', async () => {
  const { page, path } = await openEndpoint({ name: 'Old' });
  await follow(page, 'Edit');
  await field(page, 'Description').fill('Mine');
  await page.goBack();
  await see(page, 'Signing secret');
  await succeeded(api.patch(path, { name: 'New', description: 'Theirs' }));
  const values = async () => {
    await follow(page, 'Edit');
    return [await field(page, 'Name').inputValue(), await field(page, 'Description').inputValue()];
  };
  expect(await values()).toEqual(['New', 'Mine']);
  await see(page, 'Description: Theirs (saving replaces this with yours)');
  await press(page, 'Cancel');
  expect(await values()).toEqual(['New', 'Theirs']);

  await succeeded(api.delete(path));
  await field(page, 'Name').fill('Too late');
  await press(page, 'Save changes');
  await see(page.locator(':focus'), 'The endpoint has been deleted');
});

test('a revealed secret goes when it is rotated elsewhere', async () => {
  const { endpoint, page, path } = await openEndpoint();
  await press(page, 'Reveal');
  expect(await block(page, 'Signing secret')).toBe(endpoint.secret);
  const { secret } = await succeeded(api.post(`${path}/rotate-secret`));
  await page.getByText(endpoint.secret).waitFor({ state: 'detached' });
  await press(page, 'Reveal');
  expect(await block(page, 'Signing secret')).toBe(secret);
});

test('under a new filter, the old rows and totals give way to a sign of loading', async () => {
  const { workspace, page } = await openEndpoint();
  await workspace.publish({ type: 'invoice.paid' });
  await workspace.waitForDelivery({ state: 'succeeded' });
  const other = await workspace.createEndpoint({ url: 'http://hooks.test/' });
  await follow(page, 'Deliveries');
  await see(page, '1 succeeded');
  await see(page.getByRole('table', { name: 'Deliveries' }), 'invoice.paid');

  const delays = [
    await delayAnswers(page, 'GET /deliveries'),
    await delayAnswers(page, 'GET /stats'),
  ];
  await page.getByRole('combobox', { name: 'Endpoint' }).selectOption(other.id);
  await page.getByRole('status', { name: 'Loading' }).nth(1).waitFor();
  expect(await page.getByRole('main').innerText()).not.toMatch(/invoice\.paid|1 succeeded/);
  for (const delay of delays) delay.release();
  await see(page, '0 succeeded');
});
