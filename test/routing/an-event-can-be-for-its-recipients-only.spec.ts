import { sharedHookjet, startReceiver, succeeded, until } from '../support';
import { connectProducers, TRANSPORTS } from '../support/producers';

const hookjet = sharedHookjet();
const { api } = hookjet;
let producers: Awaited<ReturnType<typeof connectProducers>>;

beforeAll(async () => {
  producers = await connectProducers(hookjet, hookjet.natsUrl);
});
afterAll(() => producers.close());

async function setUp(profile?: object) {
  const receiver = await startReceiver({ reply: { status: 200, body: 'got the secret' } });
  const workspace = await api.createWorkspace({ profile });
  const member = await workspace.createMember();
  const shared = await workspace.createEndpoint({ url: `${receiver.origin}/workspace` });
  const own = await workspace.createEndpoint({
    url: `${receiver.origin}/user`,
    scope: 'user',
    user_id: member.id,
  });
  const personal = { audience: 'recipients', recipients: [{ user_id: member.id }] };
  const read = (id: string) =>
    until(async () => {
      const { body } = await api.get(`${workspace.path}/events/${id}`);
      return body.outcome === 'routed' && body;
    });
  const received = () => receiver.requests.map((each) => [each.target, each.json().data]).sort();
  return { receiver, workspace, member, shared, own, personal, read, received };
}

it.each(TRANSPORTS)('by %s, it reaches no workspace endpoint, and the log says why', async (by) => {
  const { receiver, workspace, shared, personal, read, received } = await setUp();
  const publish = (fields: object) => producers.publish(by, workspace.event(fields));
  const { id } = await publish({ ...personal, data: { n: 1 } });
  const open = await publish({ ...personal, audience: 'all', data: { n: 2 } });
  await receiver.waitFor(3);

  const event = await read(id);
  expect(event.audience).toBe('recipients');
  expect(event.endpoints).toContainEqual({
    endpoint_id: shared.id,
    delivery: null,
    reason: 'recipients_only',
    needs_name: false,
  });
  expect((await read(open.id)).audience).toBe('all');
  expect(
    received()
      .map((each) => JSON.stringify(each))
      .sort(),
  ).toEqual(['["/user",{"n":1}]', '["/user",{"n":2}]', '["/workspace",{"n":2}]']);
});

it('what could not be honoured is refused by name', async () => {
  const { workspace, personal } = await setUp();
  const refusalOf = async (fields: object) =>
    (await producers.publish('rest', workspace.event(fields))).error?.detail;
  expect(await refusalOf({ ...personal, audience: 'users' })).toMatch(/^audience: must be/);
  expect(await refusalOf({ ...personal, recipients: [] })).toMatch(/^recipients: must list/);
  expect(await refusalOf({ audience: 'recipients', collapse_key: 'no window' })).toMatch(
    /^recipients: must list/,
  );
  expect(await refusalOf({ ...personal, workspace_data: { a: 1 } })).toMatch(/^workspace_data: /);
});

it('a repeat must have the same audience, and `all` is the same as none', async () => {
  const { workspace, personal } = await setUp();
  const event = (audience?: string) => workspace.event({ ...personal, id: 'one', audience });
  await succeeded(api.post('/v1/events', event()));
  expect((await api.post('/v1/events', event('all'))).body.duplicate).toBe(true);
  expect((await api.post('/v1/events', event('recipients'))).body).toMatchObject({
    code: 'EVENT_ID_CONFLICT',
    detail: expect.stringContaining('differs in audience'),
  });

  const headers = { 'Idempotency-Key': workspace.id };
  await succeeded(api.post('/v1/events', workspace.event(personal), { headers }));
  const other = workspace.event({ ...personal, audience: 'all' });
  expect((await api.post('/v1/events', other, { headers })).status).toBe(409);
});

it('collapsed events go out with the data and the audience of the last', async () => {
  const event_types = [{ name: 'thing.happened', description: 'It did.', collapse_window: '1s' }];
  const { receiver, workspace, member, personal, read, received } = await setUp({ event_types });
  const events = [
    { collapse_key: 'a', data: { a: 'open' }, recipients: personal.recipients },
    { collapse_key: 'a', data: { a: 'secret' }, audience: 'recipients' },
    {
      ...{ collapse_key: 'b', data: { b: 'secret' }, audience: 'recipients' },
      recipients: [{ user_id: member.id, data: { mine: 1 } }],
    },
    { collapse_key: 'b', data: { b: 'open' } },
  ];
  const ids = await workspace.publishMany(events.length, (n) => events[n]);
  await Promise.all([read(ids[1]), read(ids[3]), receiver.waitFor(3)]);

  expect(await workspace.deliveries()).toHaveLength(3);
  expect(received()).toEqual(
    expect.arrayContaining([
      ['/user', { a: 'secret' }],
      ['/user', { b: 'open', mine: 1 }],
      ['/workspace', { b: 'open' }],
    ]),
  );
});

it('an admin is shown neither its body nor the replies, also after a redelivery', async () => {
  const { workspace, member, personal } = await setUp();
  const admin = await workspace.createMember({ admin: true });
  await workspace.publish({ ...personal, data: { secret: 1 } });
  const first = await workspace.waitForDelivery({ state: 'succeeded' });
  await succeeded(member.api.post(`${workspace.path}/deliveries/${first.id}/redeliver`));
  const again = await workspace.waitForDelivery({ state: 'succeeded' }, (each) => each.redelivery);

  for (const { id } of [first, again]) {
    const path = `${workspace.path}/deliveries/${id}`;
    for (const caller of [api, member.api]) {
      expect(await succeeded(caller.get(path))).toMatchObject({
        body: expect.stringContaining('"secret":1'),
        withheld: false,
        attempts: [{ response_excerpt: 'got the secret' }],
      });
    }
    for (const headers of [{}, { 'X-On-Behalf-Of': member.id }]) {
      expect(await succeeded(admin.api.get(path, { headers }))).toMatchObject({
        body: null,
        withheld: true,
        attempts: [{ response_status: 200, response_excerpt: null }],
      });
    }
  }
});
