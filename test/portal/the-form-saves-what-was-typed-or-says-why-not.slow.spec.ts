import { createAuthority, issueClientCertificate, sharedHookjet } from '../support';
import { adminLink, browserForFile, faultOf, field, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

async function openForm(fields: object = {}, profile?: object) {
  const workspace = await api.createWorkspace({ profile });
  const { id } = await workspace.createEndpoint({ url: 'https://hooks.test/', ...fields });
  const page = await open(await adminLink(workspace, `/endpoints/${id}/edit`));
  const save = () => press(page, 'Save changes');
  return { page, save, saved: () => workspace.endpoint(id) };
}

test('a rate limit is saved as it was typed, or refused', async () => {
  const { page, save, saved } = await openForm();
  const type = async (text: string, unit = 'a second') => {
    await field(page, 'Rate limit').clear();
    await field(page, 'Rate limit').pressSequentially(text);
    if (unit !== 'a second') await page.getByLabel('Unit of the limit').selectOption(unit);
    await save();
  };
  for (const text of ['-5', '0', '1,5', 'ten']) {
    await type(text);
    expect(await faultOf(page, 'Rate limit')).toMatch(/^Enter a number above zero/);
  }
  expect((await saved()).rate_limit).toBeNull();

  for (const [text, unit, perSecond] of [
    ['0.5', 'a second', 0.5],
    [' 1.5 ', 'a second', 1.5],
    ['20', 'a minute', 20 / 60],
  ] as const) {
    await type(text, unit);
    await see(page, `${text.trim()} requests ${unit}`);
    expect((await saved()).rate_limit).toBe(perSecond);
    await follow(page, 'Edit');
    expect(await field(page, 'Rate limit').inputValue()).toBe(text.trim());
  }
});

test('a fault of a header or of TLS is marked on the field that has it', async () => {
  const { page, save } = await openForm({ headers: { 'X-Saved': 'value' } });
  const marked = () => page.locator('[aria-invalid=true]').count();
  await press(page, 'Add header');
  await field(page, 'Header 2 name').fill('X-Key');
  await field(page, 'Header 2 value').fill('clé');
  await save();
  expect([await faultOf(page, 'Header 2 value'), await marked()]).toEqual([
    expect.stringContaining('ASCII'),
    1,
  ]);

  await field(page, 'Header 2 name').fill('X Key:');
  await field(page, 'Header 2 value').fill('key');
  await save();
  expect([await faultOf(page, 'Header 2 name'), await marked()]).toEqual([
    expect.stringContaining('name'),
    1,
  ]);

  await press(page, 'Remove header 2');
  await field(page, 'Header 1 name').fill('X-Renamed');
  await page.getByLabel('Use mutual TLS').check();
  await save();
  expect(await faultOf(page, 'Header 1 value')).toBe(
    'Enter the value again, since the name has changed.',
  );
  expect(await faultOf(page, 'Client certificate')).toMatch(/^Enter a certificate and its key/);
});

test('one part of TLS is removed, and the others stay', async () => {
  const authority = await createAuthority();
  const client = await issueClientCertificate(authority);
  const { page, save, saved } = await openForm({ tls: { ...client, ca: authority.cert } });
  await press(page, 'Remove the saved one: your server’s authority');
  await save();
  await see(page, 'The endpoint was saved');
  expect((await saved()).tls).toEqual({ cert: '********', key: '********', ca: null });
});

test('a mistyped pattern, which the API would drop, is marked', async () => {
  const { page, save, saved } = await openForm(
    { event_types: ['invoice.paid'] },
    { event_types: [{ name: 'invoice.paid' }], endpoints: { unknown_event_types: 'drop' } },
  );
  await field(page, 'Patterns').fill('invioce.*');
  await page.keyboard.press('Enter');
  await save();
  await see(page, '“invioce.*” matches no event type in the catalog.');
  expect((await saved()).event_types).toEqual(['invoice.paid']);
});
