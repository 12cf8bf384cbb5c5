import { adminLink, browserForFile, press, see } from '../portal/portal';
import { sharedHookjet, succeeded } from '../support';
import { addressOf, choose, heading, keyField, select, signIn } from './console';

const hookjet = sharedHookjet();
const open = browserForFile();

test('a key opens the address that was asked for, and is kept nowhere in the browser', async () => {
  const { token, name } = await hookjet.api.createOperator('support');
  const page = await open(addressOf(hookjet, '/jobs?kind=replay'));
  await signIn(page, token);
  await page.reload();
  await heading(page, 'Jobs');
  expect(await select(page, 'Kind').inputValue()).toBe('replay');
  expect(await page.title()).toMatch(/^Jobs · .+ console$/);

  const readable = await page.evaluate<string>(
    'JSON.stringify([localStorage, sessionStorage, location.href, document.body.innerHTML])',
  );
  expect(readable + JSON.stringify(await page.context().cookies())).not.toContain(token);
  expect(await page.evaluate('document.cookie')).toBe('');

  await choose(page, name, 'Sign out');
  await heading(page, 'Sign in to the console');
  expect(await page.context().cookies()).toEqual([]);
});

test('a key that is not an operator’s is refused beside the field', async () => {
  const member = await (await hookjet.api.createWorkspace()).createMember({ admin: true });
  const producer = await hookjet.api.createProducerKey();
  const page = await open(addressOf(hookjet, '/'));
  await press(page, 'Sign in');
  await see(page, 'Enter a key');
  for (const key of ['not a kéy ✓', member.token, producer.token]) {
    await keyField(page).fill(key);
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await see(page, 'That is not an operator key of this installation');
  }
});

test('a link signs in once, and leaves the address and the history', async () => {
  const { url } = await succeeded(hookjet.api.post('/v1/console/sign-in-links'));
  const page = await open(url);
  await heading(page, 'Overview');
  const history = await page.evaluate('navigation.entries().map(({ url }) => url)');
  expect(history).toEqual([addressOf(hookjet, '/overview')]);

  // In a browser that is signed in, a used link does no harm.
  await heading(await open(url), 'Overview');

  await page.context().clearCookies();
  const stranger = await open(url);
  await see(stranger, 'This link no longer works');
  expect(stranger.url()).not.toContain('sign-in');

  // A new one, pasted into that tab, changes only the fragment.
  await stranger.goto((await succeeded(hookjet.api.post('/v1/console/sign-in-links'))).url);
  await heading(stranger, 'Overview');
});

test('an ended session hides the page, and signing in again brings it back', async () => {
  const ws = await hookjet.api.createWorkspace();
  const at = addressOf(hookjet, `/workspaces/${ws.id}/events?type=invoice.paid`);
  const [first, second] = [
    await hookjet.api.createOperator('admin'),
    await hookjet.api.createOperator('viewer'),
  ];
  const page = await open(at);
  await signIn(page, first.token);
  await heading(page, ws.id);

  // As when the cookie expires.
  await page.context().clearCookies();
  await see(page, 'Your session has ended');
  expect(await page.locator('body').innerText()).not.toContain(ws.id);
  await signIn(page, first.token);
  await page.getByRole('button', { name: 'Send an event' }).waitFor();

  await succeeded(hookjet.api.delete(`/v1/operator-keys/${first.id}`));
  await see(page, 'Your session has ended');
  await signIn(page, second.token);
  await see(page, 'No events match');
  expect(page.url()).toBe(at);
  expect(await page.getByRole('button', { name: 'Send an event' }).count()).toBe(0);
});

test('customers load none of the console’s screens', async () => {
  const scriptsOf = async (url: string): Promise<string> => {
    const page = await open(url);
    await page.getByRole('heading', { level: 1 }).waitFor();
    const loaded = await page.evaluate<string[]>(
      "performance.getEntriesByType('resource').map(({ name }) => name)",
    );
    const scripts = loaded.filter((name) => name.endsWith('.js'));
    return (await Promise.all(scripts.map(async (name) => (await fetch(name)).text()))).join();
  };
  const ours = await scriptsOf(addressOf(hookjet, '/'));
  const theirs = await scriptsOf(await adminLink(await hookjet.api.createWorkspace()));
  for (const words of ['/v1/console/', '/v1/operator-keys', 'Suspend all sending']) {
    expect([words, ours.includes(words), theirs.includes(words)]).toEqual([words, true, false]);
  }
});
