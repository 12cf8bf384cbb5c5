import { eventually, sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();
let receiver;
let workspace;

beforeEach(async () => {
  receiver = await startReceiver();
  workspace = await api.createWorkspace();
});
afterEach(() => receiver.close());

const subscribe = (name, fields) =>
  workspace.createEndpoint({ url: `${receiver.origin}/${name}`, ...fields });

/** Once every event is routed and every delivery made, nothing more can arrive. */
async function arrivalsAfter(events) {
  for (const event of events) await workspace.publish(event);
  await eventually(async () => {
    expect(await api.list(`${workspace.path}/events`)).toHaveLength(events.length);
    expect((await workspace.deliveries()).filter(({ state }) => state !== 'succeeded')).toEqual([]);
  });
  return receiver.requests.map((request) => `${request.target} ${request.json().id}`).sort();
}

test('a pattern takes the types under it, and overlapping entries send an event once', async () => {
  await subscribe('invoices', { event_types: ['invoice.*', 'invoice.paid'] });
  await subscribe('users', { event_types: ['user.created'] });
  await subscribe('all', { event_types: ['*'] });
  const types = ['invoice.paid', 'invoice.line.added', 'invoices.paid', 'user.created'];

  expect(await arrivalsAfter(types.map((type, index) => ({ type, id: `e${index}` })))).toEqual([
    '/all e0',
    '/all e1',
    '/all e2',
    '/all e3',
    '/invoices e0',
    '/invoices e1',
    '/users e3',
  ]);
});

test('a filter passes the events that match, whatever odd data comes between them', async () => {
  await subscribe('big', { filter: "amount > `100` && starts_with(currency, 'EU')" });
  const events = [
    { id: 'small', data: { amount: 5, currency: 'EUR' } },
    { id: 'odd', data: { amount: 500, currency: { code: [] } } },
    { id: 'empty', data: {} },
    { id: 'big', data: { amount: 500, currency: 'EUR' } },
  ];

  expect(await arrivalsAfter(events)).toEqual(['/big big']);
});

test('a filter sees what its endpoint would receive, and nothing else', async () => {
  const [ann, bob] = [await workspace.createUser(), await workspace.createUser()];
  const audiences = {
    ann: { scope: 'user', user_id: ann },
    bob: { scope: 'user', user_id: bob },
    workspace: { scope: 'workspace' },
  };
  for (const [name, audience] of Object.entries(audiences)) {
    for (const filter of ['shared', 'for_ann', 'for_workspace', 'recipients']) {
      await subscribe(`${name}/${filter}`, { ...audience, filter });
    }
  }
  const event = {
    id: 'e',
    data: { shared: true },
    workspace_data: { for_workspace: true },
    recipients: [{ user_id: ann, data: { for_ann: true } }, { user_id: bob }],
  };

  expect(await arrivalsAfter([event])).toEqual([
    '/ann/for_ann e',
    '/ann/shared e',
    '/bob/shared e',
    '/workspace/for_workspace e',
    '/workspace/shared e',
  ]);
});

test('a filter can be changed and removed', async () => {
  const changed = await subscribe('changed', { filter: 'a' });
  const removed = await subscribe('removed', { filter: 'a' });
  await succeeded(api.patch(`${workspace.path}/endpoints/${changed.id}`, { filter: 'b' }));
  await succeeded(api.patch(`${workspace.path}/endpoints/${removed.id}`, { filter: null }));
  const events = [
    { id: 'a', data: { a: 1 } },
    { id: 'b', data: { b: 1 } },
  ];

  expect(await arrivalsAfter(events)).toEqual(['/changed b', '/removed a', '/removed b']);
});

test.each([
  [{ filter: 'amount >' }, 'filter', 'JMESPath'],
  [{ filter: '[@, @] | [@, @]' }, 'filter', 'multi-select'],
  [{ event_types: ['*.paid'] }, 'event_types', 'star'],
])('%j is refused when it is saved', async (fields, location, cause) => {
  const { status, body } = await api.post(`${workspace.path}/endpoints`, {
    url: receiver.url,
    ...fields,
  });

  expect(status).toBe(422);
  expect(body.errors).toEqual([
    { location: expect.stringContaining(location), message: expect.stringContaining(cause) },
  ]);
  expect(await api.list(`${workspace.path}/endpoints`)).toEqual([]);
});
