import {
  eventIds,
  eventually,
  type Receiver,
  sharedHookjet,
  startReceiver,
  startStack,
  succeeded,
  until,
} from '../support';

let receiver: Receiver;

beforeAll(async () => {
  receiver = await startReceiver();
});

const at = (path: string) => ({ url: `${receiver.origin}/${path}` });
const received = (path: string) =>
  eventIds(receiver.requests.filter(({ target }) => target === `/${path}`)).sort();

test.concurrent(
  'with fan-out behind, each event meets the subscriptions, filters and users of its time',
  async () => {
    const stack = await startStack({ HOOKJET_PARTITIONS: '1' });
    await stack.migrate();
    const [{ api }] = await Promise.all([stack.startApp('api'), stack.startApp('delivery')]);
    const ws = await api.createWorkspace();
    const a = await ws.createEndpoint({ ...at('a'), event_types: ['thing.happened'] });
    const b = await ws.createEndpoint({ ...at('b'), event_types: ['other.thing'] });
    const filtered = await ws.createEndpoint({ ...at('filtered'), filter: 'n == `1`' });
    const user = await ws.createUser();
    const personal = await ws.createEndpoint({ ...at('personal'), scope: 'user', user_id: user });
    const change = ({ id }, fields: object) =>
      succeeded(api.patch(`${ws.path}/endpoints/${id}`, fields));
    const publish = (n: number) =>
      ws.publish({ id: `e${n}`, data: { n }, recipients: [{ user_id: user }] });

    await publish(1);
    await change(a, { event_types: ['other.thing'] });
    await change(b, { event_types: ['thing.*'] });
    await change(filtered, { filter: 'n == `3`' });
    await ws.createUser({ id: user, active: false });
    await publish(2);
    await change(a, { event_types: [] });
    await ws.createUser({ id: user, active: true });
    await publish(3);
    await change(b, { event_types: ['other.thing'] });
    await change(filtered, { filter: null });
    await publish(4);
    await stack.startApp('fanout');

    await until(async () => (await ws.deliveries({ state: 'succeeded' })).length >= 11);
    expect(['a', 'b', 'filtered', 'personal'].map(received)).toEqual([
      ['e1', 'e3', 'e4'],
      ['e2', 'e3'],
      ['e1', 'e3', 'e4'],
      ['e1', 'e3', 'e4'],
    ]);
    expect(await ws.deliveries({ state: 'cancelled' })).toMatchObject([
      { endpoint_id: personal.id, event_id: 'e2' },
    ]);
  },
);

test.concurrent('a held event goes to those who were subscribed when it was accepted', async () => {
  const { api } = sharedHookjet();
  const event_types = [
    { name: 'thing.happened', description: 'It did.', collapse_window: '2s' },
    { name: 'other.thing', description: 'Another.' },
  ];
  const ws = await api.createWorkspace({ profile: { event_types } });
  const before = await ws.createEndpoint({ ...at('before'), event_types: ['thing.happened'] });
  const after = await ws.createEndpoint({ ...at('after'), event_types: ['other.thing'] });
  const { id } = await ws.publish({ collapse_key: 'k' });
  for (const [endpoint, type] of [
    [before, 'other.thing'],
    [after, 'thing.happened'],
  ]) {
    await succeeded(api.patch(`${ws.path}/endpoints/${endpoint.id}`, { event_types: [type] }));
  }
  await ws.waitForDelivery({ state: 'succeeded' });
  await eventually(() => expect([received('before'), received('after')]).toEqual([[id], []]));
});
