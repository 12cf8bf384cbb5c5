import { readFile } from 'node:fs/promises';
import { field, follow, press, see } from '../portal/portal';
import { sharedHookjet, startReceiver, succeeded, uniqueName, until } from '../support';
import { consoleForFile, heading, rowsOf, seeRows, select } from './console';

const hookjet = sharedHookjet();
const open = consoleForFile(() => hookjet);

test('endpoints are found by host and health, through Reload and Back', async () => {
  const hostname = `${uniqueName('hooks')}.test`;
  const receiver = await startReceiver({
    hostname,
    reply: ({ target }) => (target === '/bad' ? 500 : 200),
  });
  for (const [name, path] of [
    ['Ledger', 'good'],
    ['CRM', 'bad'],
  ]) {
    const ws = await hookjet.api.createWorkspace({ name: `Owner of ${name}` });
    await ws.createEndpoint({ name, url: `${receiver.origin}/${path}` });
    await ws.publish();
  }
  const page = await open('/endpoints', 'viewer');
  await field(page, 'Host').fill(receiver.url);
  await seeRows(page, 'Endpoints', ['Owner of CRM', 'Owner of Ledger']);
  await select(page, 'Health').selectOption('Failing');
  await page.reload();
  await seeRows(page, 'Endpoints', ['HTTP 500']);
  await follow(page, 'CRM');
  await heading(page, 'CRM');
  await page.goBack();
  await page.goBack();
  await seeRows(page, 'Endpoints', ['CRM', 'Ledger']);
  expect(await select(page, 'Health').inputValue()).toBe('');
});

test('usage is shown as the API counts it, and downloaded under the same filters', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint({ url: (await startReceiver()).url });
  await ws.publishMany(7);
  const usage = `/v1/usage?workspace=${ws.id}&bucket=month`;
  await until(async () => (await succeeded(hookjet.api.get(usage))).data[0]?.succeeded === 7);
  const page = await open('/usage', 'viewer');
  await field(page, 'Workspace ID').fill(ws.id);
  await seeRows(page, 'Usage', [ws.id]);
  expect((await rowsOf(page, 'Usage').locator('td').allInnerTexts()).slice(1)).toEqual([
    '7',
    '7',
    '7',
    '7',
    '0',
  ]);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download CSV'),
  ]);
  expect(download.suggestedFilename()).toMatch(new RegExp(`^usage-${ws.id}-\\d{4}-\\d\\d\\.csv$`));
  const { text } = await hookjet.api.get(usage, { headers: { accept: 'text/csv' } });
  expect(await readFile(await download.path(), 'utf8')).toBe(text);

  await select(page, 'Month').selectOption({ index: 2 });
  await page.reload();
  await see(page, 'No usage');
  await page.goBack();
  await select(page, 'Time zone').selectOption('local');
  await select(page, 'Rows').selectOption('By the hour');
  // On the clock of Kolkata, whose hours start at UTC's half hours.
  await see(rowsOf(page, 'Usage'), /, \d\d:00$/);
});

test('the audit log names the key, and is filtered by it, by workspace and by change', async () => {
  const key = await hookjet.api.createOperator('provisioner');
  const ws = await hookjet.api.as(key.token).createWorkspace({ name: 'Acme' });
  await ws.createUser({ name: 'Accounts' });
  await succeeded(hookjet.api.patch(ws.path, { suspended: true }));
  const [suspended, added, created] = [
    'The root key suspended sending',
    `${key.name} added Accounts`,
    `${key.name} created the workspace Acme`,
  ];
  await succeeded(hookjet.api.delete(`/v1/operator-keys/${key.id}`));
  const page = await open('/audit', 'viewer');
  await field(page, 'Workspace ID').fill(ws.id);
  await seeRows(page, 'Audit log', [suspended, added, created]);
  await select(page, 'Operator key').selectOption(`${key.name} (deleted)`);
  await seeRows(page, 'Audit log', [added, created]);
  await select(page, 'Change').selectOption('User created');
  await page.reload();
  await seeRows(page, 'Audit log', [added]);
  await follow(page, 'Acme');
  await heading(page, 'Acme');
});

test('a list’s page is in the address too', async () => {
  const ws = await hookjet.api.createWorkspace();
  const ids = await ws.publishMany(22, (n) => ({
    type: n === 21 ? 'other.thing' : 'thing.happened',
  }));
  await until(async () => (await hookjet.api.list(`${ws.path}/events`)).length === 22);
  const page = await open(`/workspaces/${ws.id}/events?type=thing.happened`);
  await until(async () => (await rowsOf(page, 'Events').count()) === 20);
  await press(page, 'Next');
  await page.reload();
  await seeRows(page, 'Events', [ids[0]]);
  await field(page, 'Event type').fill('other.thing');
  await seeRows(page, 'Events', [ids[21]]);
});
