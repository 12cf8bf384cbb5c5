import { Webhook } from 'standardwebhooks';
import { sharedHookjet, startReceiver, until } from '../support';
import { accessibilityProblems } from './browser';
import { adminLink, block, browserForFile, field, follow, linkFor, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

test('a customer adds an endpoint, reads why it fails, mends it and retries', async () => {
  const receiver = await startReceiver({
    reply: ({ target }) => (target === '/hook' ? 200 : { status: 404, body: 'No such route' }),
  });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const page = await open(await adminLink(workspace));
  const dialog = page.getByRole('dialog');

  await see(page, 'No endpoints yet');
  expect(page.url()).not.toContain('token');
  await follow(page, 'Add endpoint');
  await field(page, 'URL').fill(`${receiver.origin}/typo`);
  await field(page, 'URL').press('Enter');
  const secret = await block(dialog, 'Signing secret');
  const { id } = await workspace.publish({ type: 'invoice.paid' });
  await press(dialog, 'Done');

  await see(page, 'The latest delivery failed: HTTP 404');
  await follow(page, 'See why, and what to do');
  await see(dialog, 'Your server answered 404');
  await see(dialog, 'Check the endpoint’s URL');
  await see(dialog, /in (\d+ minutes|1 hour)/);
  expect(await block(dialog, 'Start of the reply')).toBe('No such route');
  expect(await block(dialog, 'Request headers')).toContain(`webhook-id: ${id}`);
  expect(await accessibilityProblems(page)).toEqual([]);

  await page.keyboard.press('Escape');
  await follow(page, 'Edit');
  await field(page, 'URL').fill(receiver.url);
  await press(page, 'Save changes');
  await follow(page, 'invoice.paid');
  await press(dialog, 'Retry now');
  await see(dialog, 'Succeeded');

  const [failed, mended] = receiver.requests;
  expect(receiver.requests.map(({ target }) => target)).toEqual(['/typo', '/hook']);
  expect(new Webhook(secret).verify(mended.text, mended.headers)).toEqual(failed.json());
});

test('after a rotation both secrets verify a test, and the page says until when', async () => {
  const receiver = await startReceiver({ reply: { status: 202, body: 'Thanks' } });
  const workspace = await api.createWorkspace();
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  const page = await open(await adminLink(workspace, `/endpoints/${endpoint.id}`));
  const dialog = page.getByRole('dialog');

  await press(page, 'Reveal');
  expect(await block(page, 'Signing secret')).toBe(endpoint.secret);
  await press(page, 'Rotate');
  await press(dialog, 'Rotate');
  const rotated = await block(dialog, 'Signing secret');
  expect(rotated).not.toBe(endpoint.secret);
  await press(dialog, 'Done');
  await see(page, 'The last of the old secrets stops signing in 24 hours');

  await press(page, 'Send test');
  await see(dialog, 'Your server answered 202');
  expect(await block(dialog, 'Start of the reply')).toBe('Thanks');
  expect(await accessibilityProblems(page)).toEqual([]);
  const [{ text, headers }] = receiver.requests;
  for (const secret of [endpoint.secret, rotated]) {
    expect(new Webhook(secret).verify(text, headers)).toMatchObject({ type: 'webhook.test' });
  }
});

test('markup in a payload, a reply or a name stays text, and a long number stays whole', async () => {
  const markup = (id: string) => `<b id=${id}>bold</b><script>document.title=1</script>`;
  const receiver = await startReceiver({
    reply: { status: 500, headers: { 'content-type': 'text/html' }, body: markup('reply') },
  });
  const workspace = await api.createWorkspace({ name: markup('workspace') });
  await workspace.createEndpoint({ url: receiver.url, name: markup('name') });
  const data = `{"note":"${markup('note')}","n":12345678901234567890}`;
  await api.post('/v1/events', `{"workspace":"${workspace.id}","type":"a.b","data":${data}}`);
  const { id } = await workspace.waitForDelivery({ state: 'failed' });
  const page = await open(await adminLink(workspace, `/deliveries/${id}`));

  await see(page, markup('workspace'));
  await see(page.getByRole('dialog'), markup('name'));
  expect(await block(page, 'Start of the reply')).toBe(markup('reply'));
  expect(await block(page, 'Body')).toContain(markup('note'));
  expect(await block(page, 'Body')).toContain('12345678901234567890');
  expect(await page.locator('#reply, #workspace, #name, #note, body script').count()).toBe(0);
});

test('a member sees only their own endpoints and deliveries, and no audit log', async () => {
  const { url } = await startReceiver();
  const workspace = await api.createWorkspace();
  const [me, other] = [await workspace.createUser(), await workspace.createUser()];
  await workspace.createEndpoint({ url, name: 'Mine', scope: 'user', user_id: me });
  await workspace.createEndpoint({ url, name: 'Theirs', scope: 'user', user_id: other });
  const shared = await workspace.createEndpoint({ url, name: 'Shared' });
  await workspace.publish({ recipients: [{ user_id: me }, { user_id: other }] });
  await until(async () => (await workspace.deliveries()).length === 3);
  const page = await open((await linkFor(workspace, me)).url);

  for (const name of ['Endpoints', 'Deliveries']) {
    await follow(page, name);
    const table = page.getByRole('table', { name });
    await see(table, 'Mine');
    expect(await table.locator('tbody tr').count()).toBe(1);
  }
  expect(await page.getByRole('navigation').innerText()).not.toContain('Audit log');
  await page.goto(page.url().replace(/#.*/, `#/endpoints/${shared.id}`));
  await see(page, 'Not found');
});

test('an expired link opens nothing, and a new one works in the same tab', async () => {
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: 'http://hooks.test/', name: 'Ledger' });
  const user = await workspace.createUser({ admin: true });
  const { url, expiresAt } = await linkFor(workspace, user, '1s');
  await until(() => Date.now() > expiresAt);
  const page = await open(url);

  await see(page, 'This link has expired');
  expect(await page.getByRole('navigation').count()).toBe(0);
  expect(await page.content()).not.toMatch(new RegExp(`Ledger|${workspace.id}`));
  expect(await accessibilityProblems(page)).toEqual([]);

  await page.goto((await linkFor(workspace, user)).url);
  await see(page, 'Ledger');
  await page.reload();
  await see(page, 'Ledger');
});
