import {
  createAuthority,
  issueClientCertificate,
  issueServerCertificate,
  sharedHookjet,
  startReceiver,
  until,
} from '../support';
import { accessibilityProblems } from './browser';
import { act, adminLink, block, browserForFile, field, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

test('types, a pattern, a filter, order and Ed25519 are chosen in the form', async () => {
  const receiver = await startReceiver();
  const names = ['invoice.paid', 'user.created', 'user.deleted'];
  const workspace = await api.createWorkspace({
    profile: { event_types: names.map((name) => ({ name })) },
  });
  const page = await open(await adminLink(workspace, '/endpoints/new'));

  await field(page, 'URL').fill(receiver.url);
  await page.getByLabel('Send all event types').uncheck();
  await page.getByLabel('user.created').check();
  await field(page, 'Patterns').fill('invoice.*');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await page.keyboard.type('amount >');
  await page.getByLabel('Deliver in order').check();
  await field(page, 'Rate limit').fill('50');
  await page.getByLabel('Public key (Ed25519)').check();
  await press(page, 'Create endpoint');

  await page.locator('[aria-invalid=true]:focus').waitFor();
  expect(await page.locator(':focus').inputValue()).toBe('amount >');
  expect(await accessibilityProblems(page)).toEqual([]);
  await field(page, 'Filter').fill('amount > `100`');
  await press(page, 'Create endpoint');
  const publicKey = await block(page, 'Public key');

  expect(await api.list(`${workspace.path}/endpoints`)).toMatchObject([
    { public_key: publicKey, ordered: true, rate_limit: 50 },
  ]);
  await workspace.publish({ type: 'invoice.paid', data: { amount: 1 } });
  for (const type of names.toReversed()) await workspace.publish({ type, data: { amount: 101 } });
  expect((await receiver.waitFor(2)).map((request) => request.json())).toMatchObject([
    { type: 'user.created' },
    { type: 'invoice.paid', data: { amount: 101 } },
  ]);
});

test('a header, OAuth and mutual TLS are used, and an edit keeps the secrets it hides', async () => {
  const authority = await createAuthority();
  const client = await issueClientCertificate(authority, 'Portal client');
  const receiver = await startReceiver({
    tls: { ...(await issueServerCertificate(authority)), clientCa: authority.cert },
  });
  const issuer = await startReceiver({ reply: 401 });
  const page = await open(await adminLink(await api.createWorkspace(), '/endpoints/new'));

  await press(page, 'Add header');
  await page.getByLabel('Use OAuth 2').check();
  await page.getByLabel('Use mutual TLS').check();
  for (const [name, value] of Object.entries({
    URL: receiver.url,
    'Header 1 name': 'X-Key',
    'Header 1 value': 'header-s3cret',
    'Token URL': issuer.url,
    'Client ID': 'wrong',
    'Client secret': 'oauth-s3cret',
    'Client certificate': client.cert,
    'Private key': client.key,
    'Your server’s authority': authority.cert,
  })) {
    await field(page, name).fill(value);
  }
  await press(page, 'Create endpoint');
  await press(page, 'Done');
  await press(page, 'Send test');
  await see(page, 'No OAuth token could be fetched');
  await press(page, 'Done');

  issuer.replyWith({ body: '{"access_token":"granted"}' });
  await follow(page, 'Edit');
  await field(page, 'Client ID').fill('app');
  expect(await page.content()).not.toMatch(/s3cret|PRIVATE KEY/);
  await press(page, 'Save changes');
  await press(page, 'Send test');
  await see(page, 'Your server answered 200');

  expect(issuer.requests.at(-1)?.headers.authorization).toBe(`Basic ${btoa('app:oauth-s3cret')}`);
  expect(receiver.requests).toMatchObject([
    {
      clientName: 'Portal client',
      headers: { 'x-key': 'header-s3cret', authorization: 'Bearer granted' },
    },
  ]);
  expect(await block(page, 'Request headers')).toContain('X-Key: ********');
});

test("the form and the secret follow the workspace's profile", async () => {
  const [silent, echoing] = [
    await startReceiver(),
    await startReceiver({ answerChallenges: true }),
  ];
  const workspace = await api.createWorkspace({
    profile: { verify_url: true, secret: { reveal: false } },
  });
  const page = await open(await adminLink(workspace, '/endpoints/new'));

  await field(page, 'URL').fill(silent.url);
  await press(page, 'Create endpoint');
  await page.locator('[type=url][aria-invalid=true]').waitFor();
  await field(page, 'URL').fill(echoing.url);
  await press(page, 'Create endpoint');
  await see(page, 'It will not be shown again');
  await page.getByLabel('I have copied it').check();
  await press(page, 'Done');
  await see(page, 'Shown only once');
  expect(await page.getByRole('button', { name: 'Reveal' }).count()).toBe(0);
});

test('what an endpoint missed while it was off is recovered, with progress', async () => {
  const receiver = await startReceiver({ reply: [200, 'hang', 200] });
  const workspace = await api.createWorkspace({ profile: { timeout: '2m' } });
  const { id } = await workspace.createEndpoint({ url: receiver.url });
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));

  await act(page, 'Turn off');
  await see(page, 'This endpoint was turned off by hand');
  await workspace.publishMany(3);
  await until(async () => (await workspace.deliveries({ state: 'cancelled' })).length === 3);
  await press(page, 'Turn on');
  await see(page, /^On$/);
  await act(page, 'Recover missed events', 'Recover');

  await see(page, '2 of 3 events got through');
  expect(await page.getByRole('progressbar').getAttribute('aria-valuenow')).toMatch(/^66/);
  receiver.release();
  await see(page, 'The recovery has finished');
  expect(receiver.requests).toHaveLength(3);

  await act(page, 'Delete');
  await see(page, 'No endpoints yet');
  expect(await api.list(`${workspace.path}/endpoints`)).toEqual([]);
  await follow(page, 'Audit log');
  await see(page, 'turned off the endpoint');
  await see(page, 'turned on the endpoint');
});

test('a stored filter with a slip is flagged, and a test says what the filter made of it', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const { id } = await workspace.createEndpoint({ url: receiver.url, filter: 'a' });
  await sharedHookjet().query('update endpoints set filter = $1 where id = $2', [
    "data.a == 'b'",
    id,
  ]);
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  await see(page, 'Check filter');
  await see(page, /would now be refused: it starts with "data"/);
  await press(page, 'Send test');
  await see(page, 'Your filter would have held this event back');
});
