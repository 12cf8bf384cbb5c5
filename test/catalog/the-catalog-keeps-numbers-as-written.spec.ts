import { sharedHookjet, startReceiver, succeeded, uniqueName } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

const EXAMPLE = '{"id":9007199254740993,"price":1.10,"rest":[-0,1E3,1e-400,"1.10","\\\\u00001"]}';
const ID = '{"type":"integer","maximum":9223372036854775807}';
const profileWith = (example: string) => `{
  "rate_limit": 5.0,
  "definitions": {"id": ${ID}},
  "test_event": {"type": "ping", "data": {"id": 9007199254740993, "to": "{endpoint_id}"}},
  "event_types": [{"name": "paid", "example": ${example}, "schema": {"properties": {
    "id": {"$ref": "#/definitions/id"}, "price": {"multipleOf": 0.10}}}}]}`;

async function createProfile() {
  const name = uniqueName('profile');
  const path = `/v1/profiles/${name}`;
  return { name, path, put: await api.put(path, profileWith(EXAMPLE)) };
}

test.concurrent('in the profile, the list of types, the export and the test event', async () => {
  const { name, path, put } = await createProfile();
  const ws = await api.createWorkspace({ profile: { extends: name } });
  const answers = [
    put,
    await api.get(path),
    await api.get(`${ws.path}/event-types`),
    await api.get(`${ws.path}/event-types/openapi`),
  ];
  for (const { text, body } of answers) {
    expect(body).toBeDefined();
    for (const part of [EXAMPLE, ID, '"multipleOf":0.10']) expect(text).toContain(part);
  }
  expect((await hookjet.run(['profiles', 'show', name])).stdout).toContain('"price": 1.10,');

  const receiver = await startReceiver();
  const endpoint = await ws.createEndpoint({ url: receiver.url });
  await succeeded(api.post(`${ws.path}/endpoints/${endpoint.id}/test`));
  expect(receiver.requests[0].text).toContain(`{"id":9007199254740993,"to":"${endpoint.id}"}`);

  const refused = await api.post('/v1/events', ws.event({ type: 'paid', data: { price: 1.15 } }));
  expect(refused.status).toBe(422);
});

test.concurrent('a change of only such a number is a new version', async () => {
  const { path, put } = await createProfile();
  const headers = { 'if-match': put.headers.etag };
  const changed = profileWith(EXAMPLE.replace('993', '992'));
  expect((await api.put(path, changed, { headers })).text).toContain('"id":9007199254740992,');
  const stale = await api.put(path, changed, { headers });
  expect([stale.status, stale.headers['content-type']]).toEqual([
    412,
    expect.stringContaining('problem+json'),
  ]);

  const huge = await api.put(path, profileWith('{"n":1e400}'));
  expect(huge.body.errors).toEqual([
    { location: 'event_types.0.example.n', message: 'is too large' },
  ]);
});

test.concurrent("an endpoint with a profile of its own has that profile's types", async () => {
  const { name } = await createProfile();
  const ws = await api.createWorkspace();
  const { url } = await startReceiver();
  const [own, plain] = [
    await ws.createEndpoint({ url, profile: name }),
    await ws.createEndpoint({ url: `${url}2` }),
  ];
  const types = `${ws.path}/event-types`;
  expect(await api.list(types, { endpoint_id: own.id })).toMatchObject([{ name: 'paid' }]);
  expect(await api.list(types, { endpoint_id: plain.id })).toEqual([]);
  const member = await ws.createMember();
  expect((await member.api.get(`${types}?endpoint_id=${own.id}`)).status).toBe(404);
});
