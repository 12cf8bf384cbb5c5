import {
  closeLater,
  eventually,
  type ReceiverOptions,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

const { api } = sharedHookjet();
const NO_RETRIES = { retry: { delays: [] } };

async function receiver(options?: ReceiverOptions) {
  const started = await startReceiver(options);
  closeLater(() => started.close());
  return started;
}

test('a delivery shows its bytes and each attempt, even one whose reply held a NUL', async () => {
  const ws = await api.createWorkspace({ profile: { retry: { delays: ['50ms'] } } });
  const server = await receiver({ reply: [{ status: 500, body: 'no\0pe' }, 204] });
  const endpoint = await ws.createEndpoint({ url: server.url });
  const event = await ws.publish({ data: { text: 'héllo 🙂' } });

  const delivery = await ws.waitForDelivery({ state: 'succeeded' });
  expect(delivery).toMatchObject({
    endpoint_id: endpoint.id,
    event_id: event.id,
    event_type: 'thing.happened',
    attempt_count: 2,
    next_attempt_at: null,
    waiting_for: null,
    body: server.requests[0].text,
    attempts: [
      { number: 1, response_status: 500, error_code: 'http_500' },
      { number: 2, response_status: 204, error_code: null },
    ],
  });
  expect(delivery.attempts[0].response_excerpt).toMatch(/^no.?pe$/);
  expect(server.requests[1].headers).toMatchObject(delivery.attempts[1].request_headers);
  expect((await ws.endpoint(endpoint.id)).latest_delivery).toMatchObject({ id: delivery.id });
});

test('an open attempt and a wait for order are shown while they last', async () => {
  const ws = await api.createWorkspace();
  const server = await receiver({ reply: ['hang', 200] });
  await ws.createEndpoint({ url: server.url, ordered: true });
  await ws.publishMany(2);

  const open = await ws.waitForDelivery({ state: 'delivering' });
  expect(open.attempts).toMatchObject([{ number: 1, duration_ms: null, error_code: null }]);
  const behind = await ws.waitForDelivery({ state: 'pending' });
  expect(behind.waiting_for).toBe('order');
  const jumping = await api.post(`${ws.path}/deliveries/${behind.id}/retry`);
  expect([jumping.status, jumping.body.code]).toEqual([409, 'DELIVERY_WAITING_IN_ORDER']);

  server.release();
  const done = await ws.waitForDelivery({ state: 'succeeded', event_id: open.event_id });
  expect(done.attempts).toMatchObject([{ number: 1, response_status: 200 }]);
});

test('deliveries are filtered, paged and counted', async () => {
  const ws = await api.createWorkspace({ profile: NO_RETRIES });
  const good = await ws.createEndpoint({ url: (await receiver()).url });
  const bad = await ws.createEndpoint({ url: (await receiver({ reply: 500 })).url });
  const ids = await ws.publishMany(150, (n) => ({ type: n % 3 ? 'a.one' : 'a.two' }));
  await until(async () => (await ws.deliveries({ state: 'succeeded,dead' })).length === 300);

  const all = await ws.deliveries({ limit: '37' });
  expect(all.map((each) => each.event_id)).toEqual(ids.flatMap((id) => [id, id]).reverse());
  expect(new Set(all.map((each) => each.id)).size).toBe(300);
  const searches: Record<string, string>[] = [
    { state: 'dead' },
    { endpoint_id: good.id },
    { endpoint_id: bad.id, state: 'dead', event_type: 'a.two' },
    { endpoint_id: good.id, state: 'dead' },
    { event_type: 'a.two' },
    { event_id: ids[7] },
    { event_id: ids[7], endpoint_id: bad.id },
    { endpoint_id: 'unknown' },
  ];
  for (const search of searches) {
    const matches = (each) => Object.entries(search).every(([name, value]) => each[name] === value);
    expect(await ws.deliveries({ ...search, limit: '41' })).toEqual(all.filter(matches));
  }
  const time = all[100].created_at;
  expect(await ws.deliveries({ since: time })).toEqual(all.filter((it) => it.created_at >= time));
  expect(await ws.deliveries({ until: time })).toEqual(all.filter((it) => it.created_at < time));

  const totals = async (query: string) => {
    const { data } = await succeeded(api.get(`${ws.path}/deliveries/stats?${query}`));
    return ['succeeded', 'failed'].map((name) => data.reduce((sum, it) => sum + it[name], 0));
  };
  expect(await totals('')).toEqual([150, 150]);
  expect(await totals(`bucket=15m&endpoint_id=${bad.id}`)).toEqual([0, 150]);
});

test('an event says why each endpoint did or did not get it', async () => {
  const ws = await api.createWorkspace();
  const { url } = await receiver();
  const [ann, bob] = [await ws.createMember(), await ws.createMember()];
  const sent = await ws.createEndpoint({ url, scope: 'user', user_id: ann.id });
  const others = await ws.createEndpoint({ url, scope: 'user', user_id: bob.id });
  const deaf = await ws.createEndpoint({ url, event_types: ['other.*'] });
  const off = await ws.createEndpoint({ url, status: 'disabled' });
  const { id } = await ws.publish({ reference: 'item-17', recipients: [{ user_id: ann.id }] });
  const other = await ws.publish({ type: 'other.thing' });
  const late = await ws.createEndpoint({ url });

  await eventually(async () =>
    expect(await succeeded(api.get(`${ws.path}/events/${id}`))).toMatchObject({
      outcome: 'routed',
      endpoints: [
        { endpoint_id: sent.id, delivery: { state: 'succeeded' }, reason: null },
        { endpoint_id: others.id, delivery: null, reason: 'not_a_recipient' },
        { endpoint_id: deaf.id, delivery: null, reason: 'not_subscribed' },
        { endpoint_id: off.id, delivery: { state: 'cancelled' } },
        { endpoint_id: late.id, delivery: null, reason: 'created_later' },
      ],
    }),
  );
  const found = async (filters) =>
    (await api.list(`${ws.path}/events`, filters)).map((it) => it.id);
  await eventually(async () => expect(await found({ limit: '1' })).toEqual([other.id, id]));
  expect(await found({ reference: 'item-17' })).toEqual([id]);
  expect(await found({ recipient: ann.id })).toEqual([id]);
  expect(await found({ recipient: bob.id })).toEqual([]);
  expect(await found({ type: 'other.thing' })).toEqual([other.id]);

  const own = await ann.api.list(`${ws.path}/deliveries`);
  expect(own).toMatchObject([{ endpoint_id: sent.id }]);
  expect(await bob.api.list(`${ws.path}/deliveries`, { event_id: id })).toEqual([]);
  expect((await bob.api.get(`${ws.path}/deliveries/${own[0].id}`)).status).toBe(404);
  expect((await bob.api.post(`${ws.path}/deliveries/${own[0].id}/redeliver`)).status).toBe(404);
  expect((await ann.api.get(`${ws.path}/events/${id}`)).status).toBe(403);
  const stranger = await api.createWorkspace();
  expect((await api.get(`${stranger.path}/deliveries/${own[0].id}`)).status).toBe(404);
});

test('a bad query is refused with the name of the field', async () => {
  const ws = await api.createWorkspace();
  const cursor = Buffer.from('["not a stamp",1]').toString('base64url');
  for (const [path, location] of [
    ['deliveries?state=lost', 'state'],
    ['deliveries?since=yesterday', 'since'],
    [`deliveries?cursor=${cursor}`, 'cursor'],
    ['deliveries?event_id=a%00b', 'event_id'],
    ['events?limit=251', 'limit'],
    ['deliveries/stats?bucket=1s', 'bucket'],
    ['deliveries/stats?bucket=often', 'bucket'],
  ]) {
    const { status, body } = await api.get(`${ws.path}/${path}`);
    expect([path, status, body.errors?.[0].location]).toEqual([path, 422, location]);
  }
  for (const id of ['nope', '9999999999999999', `dlv_${'f'.repeat(46)}`]) {
    expect((await api.get(`${ws.path}/deliveries/${id}`)).status).toBe(404);
  }
  expect((await api.get(`${ws.path}/events/a%00b`)).status).toBeLessThan(500);
});
