import {
  type Api,
  type Json,
  type Member,
  type Receiver,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
  type Workspace,
} from '../support';

const { api } = sharedHookjet();
let ws: Workspace;
let receiver: Receiver;
let ann: Member;
let shared: Json;
let own: Json;
let all: Json[];

beforeAll(async () => {
  receiver = await startReceiver();
  ws = await api.createWorkspace({ profile: { ids: { per_recipient_prefix: 'msg_' } } });
  ann = await ws.createMember();
  shared = await ws.createEndpoint({ url: `${receiver.url}/shared` });
  own = await succeeded(
    ann.api.post(`${ws.path}/endpoints`, { url: `${receiver.url}/own`, scope: 'user' }),
  );
  for (const event of [
    { id: 'e1', type: 'invoice.paid', reference: 'INV 1042', recipients: [{ user_id: ann.id }] },
    { id: 'e2', type: 'invoice.line.added', reference: 'INV 1042' },
    { id: 'e3', type: 'invoice', reference: 'e3' },
    { id: 'e4', type: 'invoices.sent', recipients: [{ user_id: ann.id }] },
  ]) {
    await ws.publish(event);
  }
  const settled = (count: number) =>
    until(async () => (await ws.deliveries({ state: 'succeeded' })).length === count);
  await settled(6);
  const [first] = await ws.deliveries({ event_id: 'e1', endpoint_id: shared.id });
  await succeeded(api.post(`${ws.path}/deliveries/${first.id}/redeliver`));
  await settled(7);
  all = await ws.deliveries();
});

const idsOf = (deliveries: Json[]): string[] => deliveries.map(({ id }) => id);
const ofEvents = (...events: string[]): Json[] =>
  all.filter(({ event_id }) => events.includes(event_id));
const to = ({ id }: Json, deliveries = all): Json[] =>
  deliveries.filter(({ endpoint_id }) => endpoint_id === id);

/** Two to a page, so that the cursor is tried on each kind of search. */
const find = async (query: Record<string, string>, as: Api = api): Promise<string[]> =>
  idsOf(await as.list(`${ws.path}/deliveries`, { ...query, limit: '2' }));

test.each([
  ['e1', ['e1']],
  ['  e1\n', ['e1']],
  ['INV 1042', ['e1', 'e2']],
  ['inv 1042', ['e1', 'e2']],
  ['e3', ['e3']],
  ['invoice', ['e3']],
  ['Invoice.Paid', ['e1']],
  ['invoice.*', ['e1', 'e2']],
  ['invoice.line.*', ['e2']],
  ['invoices*', ['e4']],
  ['*', ['e1', 'e2', 'e3', 'e4']],
  [' ', ['e1', 'e2', 'e3', 'e4']],
  ['INV', []],
  ['invoice.%', []],
  ['order.*', []],
  ['9999999999999999', []],
  [`dlv_${'f'.repeat(46)}`, []],
])('%j finds the deliveries of %j, once each', async (search, events) => {
  expect(await find({ search })).toEqual(idsOf(ofEvents(...events)));
});

test('the id that a receiver got finds its delivery and its redelivery, and is shown', async () => {
  const { headers } = receiver.requests.findLast(({ target }) => target.endsWith('/shared'));
  const message_id = headers['webhook-id'];
  expect(message_id).toMatch(/^msg_/);

  const view = { message_id, event_id: 'e1', endpoint_id: shared.id, reference: 'INV 1042' };
  expect(await ws.deliveries({ search: message_id })).toMatchObject([view, view]);
});

test("a delivery's id finds it, and an endpoint's finds all of its", async () => {
  for (const search of [all[3].id, all[3].id.toUpperCase()]) {
    expect(await find({ search })).toEqual([all[3].id]);
  }
  expect(await find({ search: own.id })).toEqual(idsOf(to(own)));

  const numbered = await api.createWorkspace({ profile: { ids: { integer_deliveries: true } } });
  await numbered.createEndpoint({ url: (await startReceiver()).url });
  await numbered.publishMany(2);
  const { id, event_id } = await numbered.waitForDelivery();
  expect(await numbered.deliveries({ search: id })).toMatchObject([
    { id, message_id: event_id, reference: null },
  ]);
  expect(await find({ search: id })).toEqual([]);
  expect(await numbered.deliveries({ search: all[0].message_id })).toEqual([]);
});

test('every other filter narrows a search, and the type takes a pattern', async () => {
  const [{ created_at }] = all;
  for (const [query, expected] of [
    [{ event_type: 'invoice.*' }, ofEvents('e1', 'e2')],
    [{ event_type: 'invoice.*', endpoint_id: own.id, state: 'succeeded' }, to(own, ofEvents('e1'))],
    [{ event_type: 'invoice.*', event_id: 'e4' }, []],
    [{ search: 'invoice.*', event_type: 'invoice.line.*' }, ofEvents('e2')],
    [{ search: 'invoice.*', event_type: 'invoice' }, []],
    [{ search: 'invoice.*', event_id: 'e2' }, ofEvents('e2')],
    [{ search: 'INV 1042', event_type: 'invoice.line.*' }, ofEvents('e2')],
    [{ search: 'INV 1042', event_id: 'e1' }, ofEvents('e1')],
    [{ search: 'INV 1042', state: 'dead' }, []],
    [{ search: 'INV 1042', since: created_at }, [all[0]]],
    [{ search: 'e1', event_id: 'e2' }, []],
    [{ search: own.id, endpoint_id: shared.id }, []],
  ] as [Record<string, string>, Json[]][]) {
    expect([query, await find(query)]).toEqual([query, idsOf(expected)]);
  }
});

test("a member finds their own deliveries, and nothing of another's", async () => {
  for (const search of ['e1', 'INV 1042', 'invoice.*']) {
    expect(await find({ search }, ann.api)).toEqual(idsOf(to(own, ofEvents('e1'))));
  }
  const [other] = ofEvents('e2');
  for (const search of [other.id, other.message_id, 'e2', 'e3', 'invoice.line.*', shared.id]) {
    const { body } = await ann.api.get(`${ws.path}/deliveries?search=${search}`);
    expect([search, body]).toEqual([search, { data: [], next_cursor: null }]);
  }
});

test('a pattern that fits very many types finds them all, in order', async () => {
  const many = await api.createWorkspace();
  await many.createEndpoint({ url: 'https://unused.test/', status: 'disabled' });
  const ids = await many.publishMany(120, (n) => ({ type: n ? `order.n${n}` : 'other' }));
  await until(async () => (await many.deliveries()).length === 120);

  const found = await many.deliveries({ search: 'order.*', limit: '50' });
  expect(found.map(({ event_id }) => event_id)).toEqual(ids.slice(1).reverse());
});
