import { loseAnswers } from '../portal/network';
import { faultOf, field, follow, press, see } from '../portal/portal';
import { sharedHookjet, succeeded, uniqueName, until, type Workspace } from '../support';
import {
  choose,
  confirm,
  consoleForFile,
  dialog,
  heading,
  seeRows,
  select,
  takeSecret,
} from './console';

const hookjet = sharedHookjet();
const open = consoleForFile(() => hookjet);

const settingsOf = ({ path }: Workspace) => succeeded(hookjet.api.get(path));

test('a new workspace never takes the place of one that has its id', async () => {
  const other = await hookjet.api.createWorkspace({ name: 'Globex' });
  const page = await open('/workspaces', 'provisioner');
  await press(page, 'Create workspace');
  await field(page, 'Name').fill('Acme');
  for (const [id, fault] of [
    ['..', 'Must be more than dots'],
    ['a b', 'no spaces'],
    [other.id, 'A workspace has this ID'],
  ]) {
    await field(page, 'ID').fill(id);
    await press(dialog(page), 'Create');
    expect(await faultOf(page, 'ID')).toContain(fault);
  }
  const id = uniqueName('ws');
  await field(page, 'ID').fill(id);
  await field(page, 'Profile').fill('no-such-profile');
  await press(dialog(page), 'Create');
  expect(await faultOf(page, 'Profile')).toBe('Is not a known profile');
  await field(page, 'Profile').fill('standard');
  await press(dialog(page), 'Create');
  await heading(page, 'Acme');
  expect(page.url()).toMatch(new RegExp(`#/workspaces/${id}$`));
  expect((await settingsOf(other)).name).toBe('Globex');
});

test('settings, limits and metadata are saved, and a colleague’s change stays', async () => {
  const plan = uniqueName('plan');
  const ws = await hookjet.api.createWorkspace({
    external_id: 17,
    rate_limit: 5,
    metadata: { region: 'eu' },
  });
  const page = await open(`/workspaces/${ws.id}`);
  await press(page, 'Edit settings');
  await succeeded(hookjet.api.patch(ws.path, { workspace_scope_enabled: false }));
  await field(page, 'Name').fill('Acme');
  await field(page, 'External ID').fill('18');
  await confirm(page, 'Save');

  await press(page, 'Edit limits');
  await field(page, 'Events a second').fill('many');
  await press(dialog(page), 'Save');
  expect(await faultOf(page, 'Events a second')).toBe('Enter a number above 0, or nothing');
  await field(page, 'Events a second').fill('250');
  await field(page, 'Requests a second').fill('');
  await confirm(page, 'Save');
  await see(page, '250 events a second');

  await press(page, 'Edit metadata');
  await press(page, 'Add entry');
  await page.keyboard.type('region');
  await field(page, 'Value 2').fill(plan);
  await press(dialog(page), 'Save');
  expect(await faultOf(page, 'Name 2')).toBe('Is given twice');
  await field(page, 'Name 2').fill('plan');
  await press(page, 'Remove entry 1');
  await confirm(page, 'Save');
  const saved = await settingsOf(ws);
  expect(saved).toMatchObject({
    name: 'Acme',
    external_id: 18,
    workspace_scope_enabled: false,
    ingest_limit: 250,
    rate_limit: null,
  });
  expect(saved.metadata).toEqual({ plan });

  await follow(page.getByRole('main'), 'Workspaces');
  await field(page, 'Metadata name').fill('plan');
  await page.waitForURL(/metadata=plan/);
  await field(page, 'Metadata value').fill(plan);
  await seeRows(page, 'Workspaces', [ws.id]);
});

test('it is suspended, resumed, and deleted once its id is typed', async () => {
  const ws = await hookjet.api.createWorkspace();
  const page = await open(`/workspaces/${ws.id}`);
  await choose(page, 'More actions', 'Suspend');
  await confirm(page, 'Suspend');
  expect((await settingsOf(ws)).suspended).toBe(true);
  await press(page, 'Resume');
  await see(page, 'The workspace was resumed.');
  expect((await settingsOf(ws)).suspended).toBe(false);

  await choose(page, 'More actions', 'Delete');
  await press(dialog(page), 'Delete');
  expect(await faultOf(page, 'Type its ID to confirm')).toBe('That is not its ID');
  await field(page, 'Type its ID to confirm').fill(ws.id);
  await confirm(page, 'Delete');
  await heading(page, 'Workspaces');
  expect((await hookjet.api.get(ws.path)).status).toBe(404);
});

test('users and their keys are added, changed and deleted', async () => {
  const ws = await hookjet.api.createWorkspace();
  const page = await open(`/workspaces/${ws.id}/users`, 'provisioner');
  await press(page, 'Add user');
  await field(page, 'ID').fill('u/1');
  await field(page, 'Name').fill('Accounts');
  await confirm(page, 'Add');
  await choose(page, 'Actions for Accounts', 'Edit');
  await page.getByLabel('Admin').check();
  await confirm(page, 'Save');
  await seeRows(page, 'Users', ['Admin']);

  await follow(page, 'API keys');
  await press(page, 'Create key');
  await field(page, 'Name').fill('Reports');
  // The key is made once, though the first answer never comes.
  await loseAnswers(page, 'POST /keys', 1);
  await press(dialog(page), 'Create');
  const customer = hookjet.api.as(await takeSecret(page, 'Key'));
  const statusOfKey = async () => (await customer.get(`${ws.path}/endpoints`)).status;
  expect(await statusOfKey()).toBe(200);
  await seeRows(page, 'API keys', ['Reports']);
  await choose(page, 'Actions for Reports', 'Deactivate');
  await confirm(page, 'Deactivate');
  expect(await statusOfKey()).toBe(401);
  await choose(page, 'Actions for Reports', 'Delete');
  await confirm(page, 'Delete');
  await see(page, 'No API keys yet');

  await follow(page, 'Users');
  await choose(page, 'Actions for Accounts', 'Deactivate');
  await confirm(page, 'Deactivate');
  await seeRows(page, 'Users', ['Deactivated']);
  await choose(page, 'Actions for Accounts', 'Delete');
  await confirm(page, 'Delete');
  await see(page, 'No users yet');
});

test.each([
  ['admin', 'may change things', 1],
  ['support', 'only reads', 0],
] as const)('%s opens the portal as a chosen user, and %s', async (role, _, choices) => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createUser({ name: 'Operations', admin: true });
  await ws.createUser({ name: 'Accounts' });
  const page = await open(`/workspaces/${ws.id}`, role);
  await press(page, 'Open its portal');
  await select(page, 'User').selectOption('Accounts (member)');
  expect(await page.getByLabel('Read-only').count()).toBe(choices);
  if (choices) await page.getByLabel('Read-only').uncheck();
  const [portal] = await Promise.all([page.waitForEvent('popup'), press(dialog(page), 'Open')]);
  await see(portal, 'No endpoints yet');
  await see(portal, 'Accounts ·');
  expect(await portal.getByRole('link', { name: 'Add endpoint' }).count()).toBe(choices);
  expect(await portal.evaluate('opener')).toBeNull();
  await portal.close();
});

test('an event is sent from the example of a type in the catalog', async () => {
  const event_types = [
    { name: 'invoice.paid', example: { total: 4200 } },
    { name: 'invoice.voided', example: { why: 'typo' } },
  ];
  const ws = await hookjet.api.createWorkspace({ profile: { event_types } });
  const page = await open(`/workspaces/${ws.id}/events`);
  await press(page, 'Send an event');
  await select(page, 'Event type').selectOption('invoice.voided');
  await until(async () => (await dialog(page).locator('textarea').inputValue()).includes('typo'));
  await press(dialog(page), 'Send');
  await heading(page, 'invoice.voided');
  await see(page, '"typo"');
});
