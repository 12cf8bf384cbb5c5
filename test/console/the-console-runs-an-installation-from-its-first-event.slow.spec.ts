import { accessibilityProblems } from '../portal/browser';
import { block, faultOf, field, follow, press, see } from '../portal/portal';
import { type Hookjet, startHookjet, startReceiver, succeeded, until } from '../support';
import {
  choose,
  confirm,
  consoleForFile,
  dialog,
  heading,
  rowsOf,
  seeRows,
  select,
  store,
  takeSecret,
} from './console';

let hookjet: Hookjet;
const open = consoleForFile(() => hookjet);

beforeAll(async () => {
  // As `openssl rand -base64` makes one.
  const HOOKJET_OPERATOR_KEY = 'q3+Zr/8wLk1%Vt0bNc7yHs2uXe5oAp9dGf4iJm6lRw==';
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1', HOOKJET_OPERATOR_KEY });
});

test('an empty installation leads to a first workspace, and to its first event’s story', async () => {
  const receiver = await startReceiver();
  const page = await open('/');
  await press(page, 'Create workspace');
  await field(page, 'ID').fill('acme');
  await field(page, 'Name').fill('Acme');
  await confirm(page, 'Create');

  await press(page, 'Add endpoint');
  await field(page, 'URL').fill('ftp://example.test');
  await press(dialog(page), 'Add');
  expect(await faultOf(page, 'URL')).toMatch(/http/i);
  await field(page, 'URL').fill(receiver.url);
  await press(dialog(page), 'Add');
  expect(await takeSecret(page, 'Signing secret')).toMatch(/^whsec_/);
  expect(await block(page, 'Or from a terminal')).toContain(`curl ${hookjet.url}/v1/events`);
  expect(await accessibilityProblems(page)).toEqual([]);

  await press(page, 'Send an event');
  await field(page, 'Event type').fill('invoice.paid');
  await field(page, 'Data').fill('[1]');
  await press(dialog(page), 'Send');
  expect(await faultOf(page, 'Data')).toBe('Must be a JSON object');
  await field(page, 'Data').fill('{"total": 12345678901234567890}');
  await press(dialog(page), 'Send');
  await heading(page, 'invoice.paid');
  await see(page, 'HTTP 200');
  expect(await block(page, 'Data')).toContain('12345678901234567890');
  expect(receiver.requests.map(({ text }) => text)).toEqual([
    expect.stringContaining('12345678901234567890'),
  ]);

  await follow(page, 'Overview');
  await see(page, 'No endpoint or workspace needs attention');
});

test('the overview counts, and leads to what needs attention', async () => {
  const failing = await startReceiver({ reply: 503 });
  const ws = await hookjet.api.createWorkspace({
    name: 'Globex',
    profile: { retry: { delays: ['1h'] } },
  });
  await ws.createEndpoint({ url: failing.url, name: 'Order sync' });
  await hookjet.api.createWorkspace({ name: 'Initech', suspended: true });
  await ws.publishMany(3);
  const page = await open('/overview');
  await seeRows(page, 'Endpoints that need attention', ['3 waiting']);
  await seeRows(page, 'Workspaces that need attention', ['Globex', 'Initech']);
  const headline = (label: string) =>
    page.locator('dl > div', { has: page.getByText(label, { exact: true }) });
  await see(headline('Failed or retrying'), '75%');
  await see(headline('Events'), /^4$/);
  await see(headline('Backlog now'), '3 awaiting a retry');
  await see(headline('Storage in NATS'), /\d [kM]B/);

  await select(page, 'Chart period').selectOption('Last hour');
  await page.reload();
  expect(await select(page, 'Chart period').inputValue()).toBe('hour');
  await follow(page, '1 failing');
  await seeRows(page, 'Endpoints', ['Order sync']);
  await follow(page, 'Order sync');
  await see(page, 'If the receiver works again');
  failing.replyWith(200);
  await press(page, 'Retry waiting now');
  await confirm(page, 'Retry now');
  await see(page, '3 retries were brought forward');
});

test('all sending is suspended and resumed, each after a question', async () => {
  const isSuspended = async () => (await succeeded(hookjet.api.get('/v1/status'))).suspended;
  const page = await open('/overview');
  await press(page, 'Suspend sending');
  expect(await isSuspended()).toBe(false);
  await confirm(page, 'Suspend');
  await see(page, 'All sending is suspended');
  expect(await isSuspended()).toBe(true);
  await press(page, 'Resume sending');
  await confirm(page, 'Resume');
  expect(await isSuspended()).toBe(false);
});

test('kept refusals are retried, alone or by the filters, or discarded', async () => {
  await succeeded(hookjet.api.put('/v1/sources/orders', { subject: 'hookjet.sources.orders' }));
  const event = (workspace: string, reference: string) =>
    JSON.stringify({ workspace, reference, type: 'order.paid', data: {} });
  await store(
    hookjet,
    'sources.orders',
    event('contoso', 'order-1'),
    event('contoso', 'order-2'),
    event('fabrikam', 'order-3'),
    'no JSON',
  );
  await until(async () => (await hookjet.api.list('/v1/refusals')).length === 4);
  const page = await open('/overview');
  await seeRows(page, 'Sources', ['orders']);
  await follow(page, '4 refused events are kept');

  await select(page, 'Cause').selectOption('Not JSON');
  await seeRows(page, 'Refusals', ['Not JSON']);
  await press(page, 'Discard kept');
  await confirm(page, 'Discard');
  await see(page, '1 message was discarded');
  await page.goBack();

  await field(page, 'Reference').fill('order-1');
  await seeRows(page, 'Refusals', ['order-1']);
  await follow(page, 'Unknown workspace');
  expect(await block(page, 'Message')).toBe(event('contoso', 'order-1'));
  await press(dialog(page), 'Retry');
  await see(page, '0 events were accepted, and 1 was refused again');
  const contoso = await hookjet.api.createWorkspace({ id: 'contoso' });
  const fabrikam = await hookjet.api.createWorkspace({ id: 'fabrikam' });
  await confirm(page, 'Retry');
  await see(page, 'No refusals match');

  await field(page, 'Reference').fill('');
  await until(async () => (await rowsOf(page, 'Refusals').count()) === 2);
  await field(page, 'Workspace ID').fill('contoso');
  await seeRows(page, 'Refusals', ['order-2']);
  await press(page, 'Retry kept');
  await confirm(page, 'Retry');
  await until(async () => (await hookjet.api.list(`${contoso.path}/events`)).length === 2);
  expect(await hookjet.api.list('/v1/refusals', { kept: 'true' })).toMatchObject([
    { workspace: fabrikam.id },
  ]);
});

test('a message that was set aside is listed, and a retry says what came of it', async () => {
  await store(hookjet, 'dispatch.0', 'not a record');
  await until(async () => (await hookjet.api.list('/v1/set-aside')).length === 1);
  const page = await open('/overview');
  await follow(page, '1 message is set aside');
  await seeRows(page, 'Messages set aside', ['HOOKJET_DISPATCH_0']);
  await press(page, 'Retry all');
  await see(page, '1 still cannot be read');
});

test('operator and producer keys are created, shown once, and deleted', async () => {
  const ws = await hookjet.api.createWorkspace();
  const [name, service] = ['Support desk', 'orders-service'];
  const page = await open('/keys');
  await press(page, 'Create key');
  await field(page, 'Name').fill(name);
  await page.getByRole('radio', { name: 'Support' }).check();
  await press(dialog(page), 'Create');
  const support = hookjet.api.as(await takeSecret(page, 'Key'));
  expect(await succeeded(support.get('/v1/console/session'))).toMatchObject({
    role: 'support',
    key: { name },
  });

  await choose(page, `Actions for ${name}`, 'Delete');
  await confirm(page, 'Delete');
  await until(async () => (await support.get('/v1/status')).status === 401);

  await follow(page, 'Producer keys');
  await see(page, 'A producer key can publish');
  await press(page, 'Create key');
  await field(page, 'Name').fill(service);
  await field(page, 'Workspaces').fill(ws.id);
  await press(dialog(page), 'Create');
  const producer = hookjet.api.as(await takeSecret(page, 'Key'));
  const other = await hookjet.api.createWorkspace();
  expect((await producer.post('/v1/events', ws.event())).status).toBe(202);
  expect((await producer.post('/v1/events', other.event())).status).toBe(404);
  await choose(page, `Actions for ${service}`, 'Delete');
  await confirm(page, 'Delete');
  await see(page, 'No producer keys yet');
});
