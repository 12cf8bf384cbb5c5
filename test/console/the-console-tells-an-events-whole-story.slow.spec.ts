import { block, follow, press, see } from '../portal/portal';
import {
  eventIds,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
  Workspace,
} from '../support';
import { consoleForFile, dialog, goTo, heading, search, seeRows } from './console';

const hookjet = sharedHookjet();
const open = consoleForFile(() => hookjet);

/** An event that failed at one endpoint, and that two others did not take. */
async function setUp() {
  const receiver = await startReceiver({
    hostname: `${uniqueName('hooks')}.test`,
    reply: { status: 503, body: 'down for repairs' },
  });
  const ws = await hookjet.api.createWorkspace({
    name: uniqueName('Acme'),
    profile: { retry: { delays: ['1h'] } },
  });
  await ws.createEndpoint({ url: receiver.url, name: 'Ledger' });
  await ws.createEndpoint({
    url: `${receiver.origin}/a`,
    name: 'Alerts',
    filter: 'total > `9000`',
  });
  await ws.createEndpoint({
    url: `${receiver.origin}/b`,
    name: 'CRM',
    event_types: ['customer.*'],
  });
  const producer = await hookjet.api.createProducerKey();
  const reference = uniqueName('INV');
  const event = ws.event({ type: 'invoice.paid', reference, data: { total: 4200 } });
  const { id } = await succeeded(hookjet.api.as(producer.token).post('/v1/events', event));
  const delivery = await ws.waitForDelivery({ event_id: id, state: 'failed' });
  return { receiver, ws, id, reference, delivery, at: `/workspaces/${ws.id}/events/${id}` };
}

test('support goes from a reference to the failure, retries it, and sends a copy', async () => {
  const { receiver, id, reference } = await setUp();
  const page = await open('/', 'support');
  await search(page, reference);
  await follow(page, 'invoice.paid');
  await see(page, 'Matched 1 of 3 endpoints');
  await see(page, 'Arrived at 0 of 1');
  await see(page, 'The receiver answered 503');
  await see(page, /The producer key/);
  expect(JSON.parse(await block(page, 'Data'))).toEqual({ total: 4200 });
  expect(await block(page, 'Start of the reply')).toBe('down for repairs');
  await seeRows(page, 'Endpoints that did not match', [
    'Its filter is now total > `9000`',
    'It now takes customer.*',
  ]);

  receiver.replyWith(200);
  await press(page, 'Retry now');
  await see(page, 'The event got through');
  await see(page, 'Attempt 2');
  await see(page, /^Arrived$/);
  await press(page, 'Send again');
  await press(page, 'Send a second copy');
  await see(dialog(page), 'Succeeded');
  await press(dialog(page), 'Close');
  await see(page, /^Sent again, /);
  expect(eventIds(receiver.requests)).toEqual([id, id, id]);
});

test('it names the operator key that published an event, and says that a type needs naming', async () => {
  const key = await hookjet.api.createOperator('admin');
  const event_types = [{ name: 'note.added' }, { name: 'note.added.v2', explicit: true }];
  const ws = await hookjet.api.createWorkspace({ profile: { event_types } });
  await ws.createEndpoint({ url: (await startReceiver()).url, event_types: ['note.*'] });
  const { id } = await new Workspace(key.api, ws.id).publish({ type: 'note.added.v2' });
  const page = await open(`/workspaces/${ws.id}/events/${id}`);
  await see(page, `The operator key “${key.name}”`);
  await see(page, 'The type is explicit, and the endpoint does not name it.');

  const selection = { workspaces: [ws.id], event_ids: [id] };
  const job = await succeeded(key.api.post('/v1/withdrawals', selection));
  await goTo(page, `/jobs/${job.id}`);
  await see(page, `${key.name} asked for a withdrawal of events`);
  await follow(page, ws.id);
  await heading(page, ws.id);
});

test('one box finds a workspace, an event, a delivery and a URL', async () => {
  const { receiver, ws, id, delivery } = await setUp();
  const page = await open('/');
  await search(page, ws.id);
  await seeRows(page, 'Workspaces', [ws.id]);
  await search(page, ` ${id} `);
  await seeRows(page, 'Events', [id]);
  await search(page, receiver.url);
  await seeRows(page, 'Endpoints', ['Ledger']);
  await search(page, uniqueName('nothing'));
  await see(page, 'Nothing was found');
  await page.goBack();
  await seeRows(page, 'Endpoints', ['Ledger']);
  expect(await page.getByLabel('Search everything').inputValue()).toBe(receiver.url);

  await search(page, delivery.id);
  await follow(page.getByRole('table', { name: 'Deliveries' }), 'invoice.paid');
  await follow(dialog(page), id);
  await see(page, 'Matched 1 of 3 endpoints');
});

test('a viewer is told that data, bodies and replies are not for their role', async () => {
  const { at, delivery } = await setUp();
  const page = await open(at, 'viewer');
  await see(page, 'Your role does not see events’ data, bodies or replies.');
  await follow(page, delivery.id);
  await see(dialog(page), 'Your role does not see bodies or replies.');
  expect(await page.locator('body').innerText()).not.toMatch(/"total"|down for repairs/);
});

test('a refused event has a story too, which goes on once it is accepted', async () => {
  const ws = await hookjet.api.createWorkspace();
  const id = uniqueName('order');
  const page = await open(`/workspaces/${ws.id}/events/${id}`);
  await see(page, 'The log has no event with this ID');
  expect((await hookjet.api.post('/v1/events', ws.event({ id, data: 5 }))).status).toBe(422);
  await see(page, 'data: must be a JSON object');
  await see(page, 'Only the producer can send it again');
  await ws.publish({ id });
  await see(page, '1 other event with this ID was refused');
  await see(page, 'The workspace has no endpoints.');
});

test('of many endpoints, those in trouble come first and the rest on request', async () => {
  const receiver = await startReceiver({ reply: ({ target }) => (target === '/7' ? 500 : 200) });
  const ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  for (let n = 1; n <= 7; n++)
    await ws.createEndpoint({ url: `${receiver.origin}/${n}`, name: `Shop ${n}` });
  const { id } = await ws.publish();
  await until(async () => (await ws.deliveries({ state: 'succeeded,failed' })).length === 7);
  const page = await open(`/workspaces/${ws.id}/events/${id}`);
  const names = page.getByRole('heading', { name: /^Shop/ });
  await until(async () => (await names.count()) === 5);
  expect(await names.first().innerText()).toBe('Shop 7');
  await press(page, 'Show more of the other 2');
  await until(async () => (await names.count()) === 7);
});

test('ids and text with marks or markup lead to the right page, and stay text', async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const marks = 'a/b%2Fc%25#d?e=f&g+<i>é</i>';
  const [wsId, eventId] = [`${uniqueName()}${marks}`, uniqueName('order:17')];
  const receiver = await startReceiver({ reply: { body: markup } });
  const { path } = await hookjet.api.createWorkspace({
    id: encodeURIComponent(wsId),
    name: markup,
    metadata: { [marks.replace('=', '')]: markup },
  });
  const ws = Object.assign(new Workspace(hookjet.api, wsId), { path });
  await ws.createUser({ id: encodeURIComponent(marks), name: markup, email: null });
  await ws.createEndpoint({ url: receiver.url, name: markup, description: markup });
  await ws.publish({ id: eventId, reference: wsId, data: { markup } });
  await ws.waitForDelivery({ state: 'succeeded' });

  const page = await open('/');
  const isAllText = async (shown: string): Promise<void> => {
    await see(page.getByRole('main'), shown);
    expect(await page.locator('main :is(img, i, b:text("bold"))').count()).toBe(0);
  };
  await search(page, wsId);
  await seeRows(page, 'Workspaces', [wsId]);
  await isAllText(markup);
  await follow(page, 'thing.happened');
  await page.reload();
  await see(page, 'Matched 1 of 1 endpoint');
  await isAllText(eventId);
  await follow(page.getByRole('heading', { level: 3 }), markup);
  await see(page, 'Delivery log');
  // A filter rewrites the address, which must leave the path as it was.
  await page.getByLabel('Status').selectOption('Succeeded');
  await page.reload();
  await isAllText(eventId);

  await goTo(page, `/workspaces/${encodeURIComponent(wsId)}`);
  await isAllText(wsId);
  await heading(page, markup);
  const parts = page.getByRole('navigation', { name: 'Parts of the workspace' });
  for (const [part, shown] of [
    ['Users', marks],
    ['Events', eventId],
    ['Audit log', 'added the endpoint'],
  ]) {
    await follow(parts, part);
    await isAllText(shown);
  }
});
