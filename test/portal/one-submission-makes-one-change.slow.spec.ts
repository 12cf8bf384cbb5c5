import type { Page } from 'playwright-core';
import { Webhook } from 'standardwebhooks';
import { sharedHookjet, startReceiver, type Workspace } from '../support';
import { accessibilityProblems } from './browser';
import { delayAnswers, loseAnswers } from './network';
import { adminLink, block, browserForFile, expireLinks, field, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();
const SHOW_ONCE = { profile: { secret: { reveal: false } } };

const audited = (workspace: Workspace, action: string) =>
  api.list(`${workspace.path}/audit-log`, { action });

async function openEndpoint() {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace(SHOW_ONCE);
  const { id } = await workspace.createEndpoint({ url: receiver.url });
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  const expectToSign = async (secret: string) => {
    await api.post(`${workspace.path}/endpoints/${id}/test`);
    const { text, headers } = receiver.requests.at(-1)!;
    expect(new Webhook(secret).verify(text, headers)).toMatchObject({ type: 'webhook.test' });
  };
  return { workspace, id, page, dialog: page.getByRole('dialog'), expectToSign };
}

async function takeSecret(page: Page): Promise<string> {
  const secret = await block(page, 'Signing secret');
  await page.getByLabel('I have copied it').check();
  await press(page, 'Done');
  return secret;
}

test('a slow rotation cannot be cancelled, and its secret stays until the reader has it', async () => {
  const { workspace, page, dialog, expectToSign } = await openEndpoint();
  const slow = await delayAnswers(page, 'POST /rotate-secret');
  await press(page, 'Rotate');
  await press(dialog, 'Rotate');
  await slow.answered;
  await page.keyboard.press('Escape');
  expect(await dialog.getByRole('button', { name: 'Cancel' }).isDisabled()).toBe(true);

  // Nothing can keep the reader from leaving by the address bar.
  await page.evaluate("location.hash = '/catalog'");
  await see(page, 'Event catalog');
  slow.release();
  const secret = await block(dialog, 'Signing secret');
  await expectToSign(secret);

  for (const key of ['Enter', 'Enter', 'Escape']) await page.keyboard.press(key);
  await page.goBack();
  await expireLinks(sharedHookjet(), workspace);
  await see(page, 'This link has expired');
  expect(await page.getByRole('navigation').count()).toBe(0);
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(await takeSecret(page)).toBe(secret);
});

test('a lost answer is asked for again, and the secret is rotated once', async () => {
  const { workspace, page, dialog, expectToSign } = await openEndpoint();
  await loseAnswers(page, 'POST /rotate-secret', 1);
  await press(page, 'Rotate');
  await press(dialog, 'Rotate');
  await expectToSign(await takeSecret(page));
  expect(await audited(workspace, 'endpoint.secret_rotated')).toHaveLength(1);
});

test('while no answer comes the page says that it does not know, until trying again tells', async () => {
  const { workspace, page, dialog, expectToSign } = await openEndpoint();
  const network = await loseAnswers(page, 'POST /rotate-secret');
  await press(page, 'Rotate');
  await press(dialog, 'Rotate');
  await see(dialog, 'It is not known whether the secret was rotated');
  await press(dialog, 'Leave it for now');
  await follow(page, 'Catalog');
  await see(page, 'It is not known whether the secret was rotated');

  network.mend();
  await page.goBack();
  await press(page, 'Rotate');
  await press(dialog, 'Rotate');
  await expectToSign(await takeSecret(page));
  expect(await audited(workspace, 'endpoint.secret_rotated')).toHaveLength(1);
  expect(await page.getByText('It is not known').count()).toBe(0);
});

test('a rotation that was left in doubt is not taken for a later one, once it has been overtaken', async () => {
  const { workspace, id, page, dialog, expectToSign } = await openEndpoint();
  const network = await loseAnswers(page, 'POST /rotate-secret');
  await press(page, 'Rotate');
  await press(dialog, 'Rotate');
  await press(dialog, 'Leave it for now');
  network.mend();
  const theirs = await api.post(`${workspace.path}/endpoints/${id}/rotate-secret`, {
    overlap: '0s',
  });
  await page.waitForResponse((answer) => answer.headers().etag === theirs.headers.etag);

  await press(page, 'Rotate');
  await see(dialog, `present secret ending in ${theirs.body.secret.slice(-4)}`);
  await press(dialog, 'Rotate');
  await expectToSign(await takeSecret(page));
});

test('a form in doubt is locked, and another endpoint is not taken for it', async () => {
  const workspace = await api.createWorkspace(SHOW_ONCE);
  const page = await open(await adminLink(workspace, '/endpoints/new'));
  const network = await loseAnswers(page, 'POST /endpoints');
  const create = async (url: string) => {
    await field(page, 'URL').fill(url);
    await page.keyboard.press('Enter');
  };
  await create('http://hooks.test/first');
  await see(page.locator(':focus'), 'It is not known whether the endpoint was created');
  expect(await field(page, 'URL').isDisabled()).toBe(true);
  await press(page, 'Leave it for now');

  network.mend();
  await follow(page, 'Add endpoint');
  await create('http://hooks.test/second');
  await see(page.getByRole('dialog'), 'hooks.test/second');
  await takeSecret(page);
  await press(page, 'Try again');
  await see(page.getByRole('dialog'), 'hooks.test/first');
  await takeSecret(page);
  expect(await api.list(`${workspace.path}/endpoints`)).toHaveLength(2);
});

test('the same endpoint is not added twice, even if its secret was rotated while it was in doubt', async () => {
  const workspace = await api.createWorkspace(SHOW_ONCE);
  const path = `${workspace.path}/endpoints`;
  const page = await open(await adminLink(workspace, '/endpoints/new'));
  const network = await loseAnswers(page, 'POST /endpoints');
  await field(page, 'URL').fill('http://hooks.test/only');
  await press(page, 'Create endpoint');
  await press(page, 'Leave it for now');
  network.mend();
  const [{ id }] = await api.list(path);
  await api.post(`${path}/${id}/rotate-secret`);

  await follow(page, 'Add endpoint');
  await press(page, 'Create endpoint');
  await see(page, 'Its secret has been rotated since you first tried');
  expect(await api.list(path)).toHaveLength(1);
  await follow(page.getByRole('navigation'), 'Endpoints');
  await follow(page, 'Add endpoint');
  expect(await field(page, 'URL').inputValue()).toBe('');
});

test('a held Enter sends one test', async () => {
  const { workspace, page, dialog } = await openEndpoint();
  await page.getByRole('button', { name: 'Send test' }).focus();
  await page.keyboard.down('Enter');
  await see(dialog, 'Your server answered 200');
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await press(dialog, 'Done');
  await workspace.waitForDelivery({ state: 'succeeded' });
  expect(await workspace.deliveries()).toHaveLength(1);
});

test('Create, pressed twice and left during its challenge, makes one endpoint and shows its secret', async () => {
  let answer = () => {};
  const answered = new Promise<void>((resolve) => (answer = resolve));
  const receiver = await startReceiver({
    reply: ({ json }) => answered.then(() => ({ body: json().challenge })),
  });
  const workspace = await api.createWorkspace({
    profile: { ...SHOW_ONCE.profile, verify_url: true },
  });
  const page = await open(await adminLink(workspace, '/endpoints/new'));
  await field(page, 'URL').fill(receiver.url);
  await page.getByRole('button', { name: 'Create endpoint' }).evaluate((button: HTMLElement) => {
    button.click();
    button.click();
  });
  await receiver.waitFor(1);
  expect(await page.getByRole('button', { name: 'Cancel' }).isDisabled()).toBe(true);

  await follow(page, 'Deliveries');
  answer();
  expect(await takeSecret(page)).toMatch(/^whsec_/);
  expect(await api.list(`${workspace.path}/endpoints`)).toHaveLength(1);
  expect(receiver.requests).toHaveLength(1);
});

test('a refusal that comes after the reader has left the form is shown, and their edits are kept', async () => {
  const { workspace, id, page } = await openEndpoint();
  const slow = await delayAnswers(page, `PATCH /${id}`);
  await follow(page, 'Edit');
  await field(page, 'Filter').fill('amount >');
  await press(page, 'Save changes');
  await slow.answered;
  await follow(page, 'Catalog');
  slow.release();
  await see(page, 'The endpoint was not saved');
  expect((await workspace.endpoint(id)).filter).toBeNull();
  await page.goBack();
  expect(await field(page, 'Filter').inputValue()).toBe('amount >');
});
