import type { Page } from 'playwright-core';
import { Webhook } from 'standardwebhooks';
import { sharedHookjet, startReceiver, succeeded } from '../support';
import { accessibilityProblems } from './browser';
import { adminLink, browserForFile, faultOf, field, follow, linkFor, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

const count = (page: Page, role: 'link' | 'button', name: string) =>
  page.getByRole(role, { name, exact: true }).count();

test.each([
  ['faylee', []],
  ['replaycore', []],
  ['syncwords', []],
  ['fellow', ['Only events for me']],
])('the form on %s has no choice that its contract lacks', async (profile, choices) => {
  const page = await open(
    await adminLink(await api.createWorkspace({ profile }), '/endpoints/new'),
  );
  await field(page, 'URL').waitFor();
  for (const box of await page.getByLabel('Send all event types').all()) await box.uncheck();
  await page.getByRole('group', { name: 'Event types' }).waitFor();
  const text = await page.getByRole('main').innerText();
  expect(
    ['Only events for me', 'Patterns', 'Ed25519'].filter((each) => text.includes(each)),
  ).toEqual(choices);

  await field(page, 'Rate limit').fill('11');
  await press(page, 'Create endpoint');
  await see(page, 'Choose at least one event type');
  if (profile === 'fellow') {
    expect(await faultOf(page, 'Rate limit')).toBe('The highest limit is 10 requests a second.');
    expect(await accessibilityProblems(page)).toEqual([]);
  }
});

test('Add is not offered to a member with no scope of their own, or at the limit', async () => {
  const workspace = await api.createWorkspace({
    profile: { extends: 'syncwords', endpoints: { max: 1 } },
  });
  const page = await open((await linkFor(workspace, await workspace.createUser())).url);
  await see(page, 'Only admins can add an endpoint');
  expect(await count(page, 'link', 'Add endpoint')).toBe(0);

  await workspace.createEndpoint({ url: 'https://hooks.test/', event_types: ['file.done'] });
  await page.goto(await adminLink(workspace, '/endpoints/new'));
  await see(page, 'This workspace has reached its limit of 1 endpoint');
  expect(await field(page, 'URL').count()).toBe(0);
});

test('with webhooks off, an endpoint can be rotated and deleted, but not edited or added', async () => {
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: 'http://hooks.test/', name: 'Ledger' });
  await succeeded(api.patch(workspace.path, { webhooks_enabled: false }));
  const page = await open(await adminLink(workspace));
  await see(page, 'Webhooks are switched off for this workspace');
  expect(await count(page, 'link', 'Add endpoint')).toBe(0);

  await follow(page, 'Ledger');
  await press(page, 'More actions');
  await page.getByRole('menuitem').first().waitFor();
  expect(await page.getByRole('menuitem').allInnerTexts()).toEqual(['Delete']);
  expect([
    await count(page, 'link', 'Edit'),
    await count(page, 'button', 'Send test'),
    await count(page, 'button', 'Rotate'),
  ]).toEqual([0, 0, 1]);
  await page.goto(`${page.url()}/edit`);
  await see(page, 'You cannot edit this endpoint');
  expect(await page.getByRole('main').innerText()).not.toMatch(/webhooks_disabled/i);
});

test("an endpoint with a profile of its own is shown that profile's rules and catalog", async () => {
  const workspace = await api.createWorkspace();
  const profile = await api.createProfile({
    rotation_overlap: '2h',
    timeout: '4s',
    retry: { delays: ['7m'] },
    event_types: [{ name: 'own.type' }],
  });
  const { id } = await workspace.createEndpoint({
    url: 'http://hooks.test/',
    profile,
    event_types: ['own.type'],
  });
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  await press(page, 'Rotate');
  await see(page, 'signs beside it for 2 hours');
  await press(page, 'Cancel');
  await follow(page, 'Get the code');
  await see(page, 'within 4 seconds');
  await see(page, 'After waits of about 7 minutes.');
  await page.goBack();
  await follow(page, 'Edit');
  expect(await page.getByRole('checkbox', { name: 'own.type' }).isChecked()).toBe(true);
});

test('the rotate dialog names each secret that signs, and revokes one of them', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const { id, secret: leaked } = await workspace.createEndpoint({ url: receiver.url });
  const path = `${workspace.path}/endpoints/${id}`;
  const { secret: older } = await succeeded(api.post(`${path}/rotate-secret`, { overlap: '1h' }));
  const { secret: present } = await succeeded(api.post(`${path}/rotate-secret`));
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  await press(page, 'Rotate');
  const listed = page.getByRole('dialog').getByRole('listitem');
  await listed.first().waitFor();
  expect(await listed.allInnerTexts()).toEqual([
    expect.stringContaining(`present secret ending in ${present.slice(-4)}`),
    ...[older, leaked].map((each) =>
      expect.stringContaining(`old secret ending in ${each.slice(-4)}`),
    ),
  ]);
  expect(await listed.last().innerText()).toMatch(/Signs until \d+ \w+ \d{4}, \d\d:\d\d/);
  expect(await accessibilityProblems(page)).toEqual([]);

  await listed.last().getByRole('button', { name: 'Revoke now' }).click();
  await listed.nth(2).waitFor({ state: 'detached' });
  await api.post(`${path}/test`);
  const [{ text, headers }] = receiver.requests;
  for (const secret of [present, older]) new Webhook(secret).verify(text, headers);
  expect(() => new Webhook(leaked).verify(text, headers)).toThrow('No matching signature');
});
