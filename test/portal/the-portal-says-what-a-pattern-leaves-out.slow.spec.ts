import { sharedHookjet, startHookjet, until } from '../support';
import { accessibilityProblems } from './browser';
import { adminLink, block, browserForFile, field, press, see } from './portal';

const hookjet = sharedHookjet();
const open = browserForFile();

const event_types = [
  { name: 'user.joined', description: 'Someone joined the workspace.' },
  { name: 'note.generated', description: 'A note is ready.', group: 'Notes', deprecated: true },
  {
    name: 'note.generated.v2',
    description: 'A note is ready, with its sections.',
    group: 'Notes',
    explicit: true,
  },
  { name: 'invoice.paid', description: 'An invoice was paid.', group: '<b>Billing</b>' },
];

async function visit(path: string) {
  const workspace = await hookjet.api.createWorkspace({ profile: { event_types } });
  return { workspace, page: await open(await adminLink(workspace, path)) };
}

test('the catalog is grouped and marked', async () => {
  const { page } = await visit('/catalog');
  await see(page, 'This type is being retired');
  const headings = await page.getByRole('heading', { level: 2 }).allInnerTexts();
  expect(headings).toEqual(['Notes', '<b>Billing</b>', 'Other']);
  await page.getByRole('button', { name: 'note.generated.v2 Only by name' }).click();
  await see(page, 'only if it is chosen by name');
  expect(await accessibilityProblems(page)).toEqual([]);
});

test('the picker says what all events and a pattern leave out, and lets it be added', async () => {
  const { workspace, page } = await visit('/endpoints/new');
  await see(page, 'Except note.generated.v2');
  expect(await page.getByRole('group', { name: 'Source addresses' }).count()).toBe(0);
  await field(page, 'URL').fill(`${hookjet.opsUrl}/hook`);
  await page.getByRole('checkbox', { name: 'Send all event types' }).uncheck();

  const patterns = field(page, 'Patterns');
  const type = async (text: string) => {
    await patterns.fill(text);
    await patterns.press('Enter');
    await patterns.blur();
  };
  await type('note.generated.*');
  await press(page, 'Create endpoint');
  await see(page, 'would bring nothing: note.generated.v2 must be chosen by name');
  await patterns.press('Backspace');
  await type('note.*');
  await see(page, 'Your patterns leave out note.generated.v2');

  const notes = page.getByRole('group', { name: 'Notes' });
  const v2 = notes.getByRole('checkbox', { name: 'note.generated.v2 Only by name' });
  expect(await notes.getByRole('checkbox', { name: 'Deprecated' }).isChecked()).toBe(true);
  expect(await v2.isChecked()).toBe(false);
  expect(await accessibilityProblems(page)).toEqual([]);
  await v2.check();
  await page.getByText('Your patterns leave out').waitFor({ state: 'detached' });
  await press(page, 'Create endpoint');
  const saved = await until(
    async () => (await workspace.api.list(`${workspace.path}/endpoints`))[0],
  );
  expect(saved.event_types).toEqual(['note.*', 'note.generated.v2']);
});

test("an endpoint's page says what it does not get", async () => {
  const workspace = await hookjet.api.createWorkspace({ profile: { event_types } });
  const { id } = await workspace.createEndpoint({ url: `${hookjet.opsUrl}/hook` });
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  await see(page, 'note.generated.v2, which must be chosen by name');
});

test('the source addresses are beside the URL and on the Verify page', async () => {
  const { api } = await startHookjet({
    HOOKJET_PARTITIONS: '1',
    HOOKJET_SOURCE_ADDRESSES: '203.0.113.7, 198.51.100.0/28',
  });
  const workspace = await api.createWorkspace();
  for (const path of ['/endpoints/new', '/verify']) {
    const page = await open(await adminLink(workspace, path));
    expect(await block(page, 'Source addresses')).toBe('203.0.113.7\n198.51.100.0/28');
    await page.getByRole('button', { name: 'Copy source addresses' }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
  }
});
