import { sharedHookjet, succeeded, uniqueName, type Json } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;

const catalog = (...names: string[]) => ({ event_types: names.map((name) => ({ name })) });
const at = (profile: string, type: string) =>
  `/v1/profiles/${profile}/event-types/${encodeURIComponent(type)}`;
const namesIn = async (profile: string) =>
  (await api.list(`/v1/profiles/${profile}/event-types`)).map(({ name }) => name);
const refusal = ({ status, body }: Json) => [status, body.code];
const entriesOf = async (profile: string) =>
  (await api.list('/v1/audit-log', { target_id: profile })).reverse();

test('an entry is added, replaced and deleted, and ingest follows', async () => {
  const profile = await api.createProfile({ ...catalog('a'), timeout: '3s' });
  const ws = await api.createWorkspace({ profile });
  const path = at(profile, 'orders/create');
  const publish = async (data: object) =>
    (await api.post('/v1/events', ws.event({ type: 'orders/create', data }))).status;
  expect(refusal(await api.get(path))).toEqual([404, 'EVENT_TYPE_NOT_FOUND']);

  const entry = { group: 'Orders', schema: { required: ['id'] } };
  expect(await succeeded(api.put(path, entry))).toEqual({ name: 'orders/create', ...entry });
  expect([await publish({ id: 1 }), await publish({})]).toEqual([202, 422]);

  await succeeded(api.put(path, { deprecated: true }));
  expect((await api.get(path)).body).toEqual({ name: 'orders/create', deprecated: true });
  expect(await publish({})).toBe(202);

  expect((await api.delete(path)).status).toBe(204);
  expect([await publish({}), (await api.delete(path)).status]).toEqual([422, 404]);
  expect((await api.get(`/v1/profiles/${profile}`)).body).toMatchObject({
    timeout: '3s',
    ...catalog('a'),
  });

  await succeeded(api.delete(at(profile, 'a')));
  expect(await publish({})).toBe(422);
});

test('entries that are put at once are all kept', async () => {
  const profile = await api.createProfile(catalog());
  const names = Array.from({ length: 8 }, (_, n) => `t${n}`);
  await Promise.all(names.map((name) => succeeded(api.put(at(profile, name), {}))));
  expect((await namesIn(profile)).sort()).toEqual(names);
});

test("a child's entries change what it inherits, and it goes on following the rest", async () => {
  const parent = await api.createProfile(catalog('a', 'b', 'c'));
  const child = await api.createProfile({ extends: parent });
  await succeeded(api.put(at(child, 'own'), {}));
  await succeeded(api.delete(at(child, 'b')));
  await succeeded(api.put(at(child, 'c'), (await api.get(at(child, 'c'))).body));

  await succeeded(api.put(at(parent, 'later'), {}));
  await succeeded(api.put(at(parent, 'c'), { group: 'C' }));
  expect(await namesIn(child)).toEqual(['a', 'c', 'later', 'own']);
  expect(await namesIn(parent)).toEqual(['a', 'b', 'c', 'later']);
  expect((await api.get(at(child, 'c'))).body.group).toBe('C');
  expect((await api.put(`/v1/profiles/${parent}`, {})).body.detail).toContain(child);
});

test('a built-in catalog is read, and changed only in a profile that extends it', async () => {
  const [first] = await namesIn('faylee');
  expect((await api.get(at('faylee', first))).status).toBe(200);
  expect((await api.put(at('faylee', 'x'), {})).body.detail).toContain('built-in');
  expect((await api.delete(at('faylee', first))).status).toBe(422);
  expect(refusal(await api.put(at(uniqueName(), 'x'), {}))).toEqual([404, 'PROFILE_NOT_FOUND']);
});

test('a first entry does not close a profile in use to other types, unless forced', async () => {
  const profile = await api.createProfile({});
  const ws = await api.createWorkspace({ profile: { extends: profile } });
  const answer = await api.put(at(profile, 'a'), {});
  expect(refusal(answer)).toEqual([409, 'PROFILE_IN_USE']);
  expect(answer.body.changes).toMatchObject([{ field: 'event_types', from: null, to: ['a'] }]);
  await ws.publish();

  await succeeded(api.put(`${at(profile, 'a')}?force=true`, {}));
  expect((await api.post('/v1/events', ws.event())).status).toBe(422);
});

test('an entry that an endpoint names is deleted only by force', async () => {
  const profile = await api.createProfile(catalog('a', 'b'));
  await (await api.createWorkspace({ profile })).createEndpoint({ url, event_types: ['a'] });
  expect(refusal(await api.delete(at(profile, 'a')))).toEqual([409, 'PROFILE_IN_USE']);
  await succeeded(api.delete(at(profile, 'b')));
  await succeeded(api.delete(`${at(profile, 'a')}?force=true`));
});

test('numbers stay as written, and schemas share the definitions', async () => {
  const profile = uniqueName('profile');
  const old = '{"name":"a","example":{"n":1.10}}';
  const document = `{"definitions":{"Id":{"type":"integer"}},"event_types":[${old}]}`;
  await succeeded(api.put(`/v1/profiles/${profile}`, document));
  const schema = '{"properties":{"id":{"$ref":"#/definitions/Id"}}}';
  const entry = `{"name":"b","schema":${schema},"example":{"id":9007199254740993}}`;
  expect((await api.put(at(profile, 'b'), entry)).text).toBe(entry);
  expect((await api.get(`/v1/profiles/${profile}`)).text).toContain(`[${old},${entry}]`);

  const wrong = await api.put(at(profile, 'c'), `{"schema":${schema},"example":{"id":"x"}}`);
  expect(wrong.body.errors).toMatchObject([{ location: 'example.id' }]);
});

test('a faulty entry is refused at its field, whether the catalog is its own or inherited', async () => {
  const own = await api.createProfile(catalog('a'));
  for (const profile of [own, await api.createProfile({ extends: own })]) {
    for (const [type, body, location] of [
      ['b', { explicit: 'yes' }, 'explicit'],
      ['b', { colour: 'red' }, 'colour'],
      ['b', { name: 'c' }, 'name'],
      ['b', [], 'body'],
      ['b c', {}, 'name'],
      ['webhook.test', {}, 'name'],
    ] as const) {
      expect((await api.put(at(profile, type), body)).body.errors).toMatchObject([{ location }]);
    }
    expect(await namesIn(profile)).toEqual(['a']);
  }
});

test('an entry has a version of its own', async () => {
  const profile = await api.createProfile(catalog('a'));
  const headers = { 'if-match': (await api.get(at(profile, 'a'))).headers.etag };
  await succeeded(api.put(at(profile, 'b'), {}));
  const stored = await api.put(at(profile, 'a'), { group: 'A' }, { headers });
  expect(stored.headers.etag).toBe((await api.get(at(profile, 'a'))).headers.etag);
  expect((await api.put(at(profile, 'a'), {}, { headers })).status).toBe(412);
  expect((await api.delete(at(profile, 'a'), { headers })).status).toBe(412);
  expect((await api.put(at(profile, 'new'), {}, { headers })).status).toBe(412);
});

test('each change of a profile is audited, and a repeat is not', async () => {
  const profile = await api.createProfile({ timeout: '3s', ...catalog('a') });
  for (let times = 0; times < 2; times++)
    await succeeded(api.put(`/v1/profiles/${profile}`, { extends: 'standard', ...catalog('a') }));
  for (let times = 0; times < 2; times++)
    await succeeded(api.put(at(profile, 'b'), { explicit: true }));
  await succeeded(api.delete(`/v1/profiles/${profile}`));

  const [created, ...later] = await entriesOf(profile);
  expect(created.action).toBe('profile.created');
  expect(created.changes).toContainEqual({ field: 'timeout', from: '15s', to: '3s' });
  expect(later.map(({ action, changes }) => [action, changes])).toEqual([
    ['profile.updated', [{ field: 'timeout', from: '3s', to: '15s' }]],
    [
      'profile.updated',
      [{ field: 'event_types.b', from: null, to: '{"name":"b","explicit":true}' }],
    ],
    ['profile.deleted', []],
  ]);
});

test('the audit entry of a large catalog stays small', async () => {
  const description = 'x'.repeat(4000);
  const event_types = Array.from({ length: 150 }, (_, n) => ({ name: `t${n}`, description }));
  const profile = await api.createProfile({ event_types });
  const [entry] = await entriesOf(profile);
  expect([entry.changes.length, entry.details]).toEqual([100, { more_changes: 52 }]);
  expect(JSON.stringify(entry).length).toBeLessThan(70_000);
  await succeeded(api.delete(`/v1/profiles/${profile}`));
});
