import { type Json, sharedHookjet, startReceiver, succeeded, until } from '../support';

const { api } = sharedHookjet();
const [V1, V2] = ['note.generated', 'note.generated.v2'];
const event_types = [{ name: V1 }, { name: V2, explicit: true }];

let url: string;
beforeAll(async () => ({ url } = await startReceiver()));

test('patterns and empty lists leave it out, in fan-out and in a replay', async () => {
  const profile = await api.createProfile({ event_types });
  const ws = await api.createWorkspace({ profile });
  const user = await ws.createUser();
  const mine = { scope: 'user', user_id: user };
  const open = await api.createProfile({ extends: profile, event_types: { [V2]: {} } });
  for (const [name, fields] of Object.entries({
    all: {},
    star: { event_types: ['*'] },
    pattern: { event_types: ['note.*'] },
    named: { event_types: [V2] },
    both: { event_types: ['note.*', V2] },
    'user, all': mine,
    'user, named': { ...mine, event_types: [V2] },
    'no catalog': { profile: 'standard' },
    'own entry': { profile: open },
  }))
    await ws.createEndpoint({ url, name, ...fields });
  const endpoints = await api.list(`${ws.path}/endpoints`);
  const named = (name: string) => endpoints.find((each) => each.name === name).id;

  const { id } = await ws.publish({ type: V2, recipients: [{ user_id: user }] });
  await ws.publish({ type: V1 });
  await ws.waitForDelivery({ event_type: V1 });
  const got = (await ws.deliveries({ event_id: id })).map(({ endpoint_id }) => endpoint_id);
  expect(got.sort()).toEqual(['named', 'both', 'user, named', 'own entry'].map(named).sort());

  const story = await succeeded(api.get(`${ws.path}/events/${id}`));
  expect(story.endpoints.filter(({ delivery }) => !delivery)).toMatchObject(
    Array(5).fill({ reason: 'not_subscribed', needs_name: true }),
  );

  const replayed = async (name: string) => {
    const selection = { event_types: ['note.*'], only: 'all', dry_run: true };
    return (await succeeded(api.post(`${ws.path}/endpoints/${named(name)}/replays`, selection)))
      .total;
  };
  await until(async () => (await replayed('both')) === 2);
  expect([await replayed('pattern'), await replayed('no catalog')]).toEqual([1, 1]);
});

test('a pattern that only explicit types match is refused, with the reason', async () => {
  const ws = await api.createWorkspace({ profile: { event_types } });
  const { body } = await api.post(`${ws.path}/endpoints`, { url, event_types: [`${V1}.*`] });
  expect(body.code).toBe('EVENT_TYPES_UNKNOWN');
  expect(body.detail).toContain(`must be given by name, such as ${V2}`);
});

test.each([
  ['an empty list', {}, true],
  ['a pattern', { event_types: ['note.*'] }, true],
  ['a profile that lacks the type', { profile: 'standard' }, true],
  ['a pattern and the name', { event_types: ['note.*', V1] }, false],
])('making a type explicit under %s is a breaking change: %s', async (_, fields, breaks) => {
  const profile = await api.createProfile({ event_types: [{ name: V1 }, { name: 'note.gone' }] });
  await (await api.createWorkspace({ profile })).createEndpoint({ url, ...fields });
  const { body } = await api.put(`/v1/profiles/${profile}/event-types/${V1}`, { explicit: true });
  const change = { profile, field: `event_types.${V1}.explicit`, from: false, to: true };
  expect(body.changes).toEqual(breaks ? [change] : undefined);
});

test('a new type can be explicit, and stops being so only on purpose', async () => {
  const profile = await api.createProfile({ event_types: [{ name: V1 }] });
  await (await api.createWorkspace({ profile })).createEndpoint({ url });
  const put = async (entry: object) =>
    (await api.put(`/v1/profiles/${profile}/event-types/${V2}`, entry)).status;
  expect(await put({ explicit: true })).toBe(200);
  expect(await put({ description: 'Newer' })).toBe(409);
  expect(await put({ explicit: false })).toBe(200);
});

test("the workspace's catalog and its export have the marks", async () => {
  const ws = await api.createWorkspace({
    profile: { event_types: [{ name: V1, deprecated: true, group: 'Notes' }, event_types[1]] },
  });
  expect(await api.list(`${ws.path}/event-types`)).toMatchObject([
    { name: V1, group: 'Notes', deprecated: true, explicit: false },
    { name: V2, group: null, deprecated: false, explicit: true },
  ]);
  const { webhooks, tags } = await succeeded(api.get(`${ws.path}/event-types/openapi`));
  const marks = ({ post }: Json) => [post.tags, post.deprecated, post['x-explicit']];
  expect([tags, marks(webhooks[V1]), marks(webhooks[V2])]).toEqual([
    [{ name: 'Notes' }],
    [['Notes'], true, undefined],
    [undefined, undefined, true],
  ]);
});

test("Faylee's routes do not spell it out of a pattern", async () => {
  const ws = await api.createWorkspace({
    profile: { extends: 'faylee', event_types: { [V2]: { explicit: true } } },
  });
  const admin = await ws.createMember({ admin: true });
  await ws.createEndpoint({ url, name: 'Bot', event_types: ['*'] });
  const { text } = await admin.api.get('/compat/faylee/api/v1/webhook_endpoints');
  const others = (await api.list('/v1/profiles/faylee/event-types')).map(({ name }) => name);
  expect(text).toContain(`"subscribed_events":${JSON.stringify(others)}`);
});
