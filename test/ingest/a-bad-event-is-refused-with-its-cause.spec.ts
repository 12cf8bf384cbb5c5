import { request } from 'node:http';
import { eventually, sharedHookjet, uniqueName } from '../support';
import { connectProducers, TRANSPORTS } from '../support/producers';

const hookjet = sharedHookjet();
const { api } = hookjet;
const STATUS = {
  MALFORMED_JSON: { rest: 400, grpc: 3 },
  UNAUTHORIZED: { rest: 401, grpc: 16 },
  WORKSPACE_NOT_FOUND: { rest: 404, grpc: 5 },
  VALIDATION_ERROR: { rest: 422, grpc: 3 },
};
const schema = {
  type: 'object',
  properties: { lines: { type: 'array', items: { type: 'integer' } } },
};
const nested = (levels) => Buffer.from(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
const users = (count) => Array.from({ length: count }, (_, n) => ({ user_id: `u${n}` }));
const bearer = (token) => ({ authorization: `bearer ${token}` });
let producers, workspace, untouched;

beforeAll(async () => {
  producers = await connectProducers(hookjet, hookjet.natsUrl);
  const profile = await api.createProfile({
    event_types: [{ name: 'thing.happened', description: 'It did', schema }],
  });
  [workspace, untouched] = await Promise.all([
    api.createWorkspace({ profile }),
    api.createWorkspace({ profile }),
  ]);
});
afterAll(() => producers.close());

describe.each(TRANSPORTS)('by %s', (transport) => {
  function expectRefusal({ error, status }, code, cause) {
    expect(error).toMatchObject({ code, detail: expect.stringMatching(cause) });
    expect(status).toBe(STATUS[code][transport]);
  }

  it.each([
    ['broken JSON', { data: Buffer.from('{"a":}') }, 'MALFORMED_JSON', /not valid JSON/],
    ['broken UTF-8', { data: Buffer.from('{"a":"\xff"}', 'latin1') }, 'MALFORMED_JSON', /UTF-8/],
    [
      'an unknown workspace',
      { workspace: 'nowhere' },
      'WORKSPACE_NOT_FOUND',
      /^workspace: "nowhere"/,
    ],
    ['no data', { data: undefined }, 'VALIDATION_ERROR', /^data: is required/],
    ['data that is a list', { data: [] }, 'VALIDATION_ERROR', /^data: /],
    ['a type outside the catalog', { type: 'other' }, 'VALIDATION_ERROR', /^type: .*catalog/],
    ["the test event's type", { type: 'webhook.test' }, 'VALIDATION_ERROR', /^type: .*test event/],
    ['a line end in the type', { type: 'a\r\nb: c' }, 'VALIDATION_ERROR', /^type: /],
    ['a NUL in the reference', { reference: 'a\0' }, 'VALIDATION_ERROR', /^reference: /],
    [
      'a day that does not exist',
      { occurred_at: '2026-02-30T00:00:00Z' },
      'VALIDATION_ERROR',
      /^occurred_at: /,
    ],
    [
      'data against the schema',
      { data: { lines: [1, 'two'] } },
      'VALIDATION_ERROR',
      /^data\.lines\.1: /,
    ],
    [
      'a name in data and an addition',
      { data: { a: 1 }, workspace_data: { a: 2 } },
      'VALIDATION_ERROR',
      /^workspace_data\.a: /,
    ],
    ['a level too many', { data: nested(256) }, 'VALIDATION_ERROR', /limit of 256/],
    ['a recipient too many', { recipients: users(10_001) }, 'VALIDATION_ERROR', /limit of 10000/],
  ])('an event with %s', async (_name, fields, code, cause) => {
    expectRefusal(await producers.publish(transport, untouched.event(fields)), code, cause);
  });

  it('but not one that is just within the limits', async () => {
    const event = workspace.event({ data: nested(255), recipients: users(10_000) });
    expect(await producers.publish(transport, event)).toMatchObject({ duplicate: false });
  });

  it("an event with no key, a wrong key or a workspace's own key", async () => {
    const { token } = await untouched.createMember({ admin: true });
    for (const headers of [{}, bearer('wrong'), bearer(token)]) {
      expectRefusal(
        await producers.publish(transport, untouched.event(), headers),
        'UNAUTHORIZED',
        /key/,
      );
    }
  });

  it('an event whose producer key is for another workspace, or has been deleted', async () => {
    const { id, token } = await api.createProducerKey({ workspaces: [workspace.id] });
    const publish = (to, headers = bearer(token)) =>
      producers.publish(transport, to.event(), headers);
    expect(await publish(workspace)).toMatchObject({ duplicate: false });
    expect(await publish(workspace, { 'X-API-Key': token })).toMatchObject({ duplicate: false });
    expectRefusal(await publish(untouched), 'WORKSPACE_NOT_FOUND', /^workspace: /);
    await api.delete(`/v1/producer-keys/${id}`);
    expectRefusal(await publish(workspace), 'UNAUTHORIZED', /key/);
    expect(hookjet.output()).not.toContain(token);
  });

  it('and the refusal is logged and counted', async () => {
    const count = () =>
      hookjet.metric('hookjet_events_refused_total', { transport, code: 'WORKSPACE_NOT_FOUND' });
    const before = await count();
    const name = uniqueName();
    await producers.publish(transport, untouched.event({ workspace: name }));
    expect(await count()).toBeGreaterThan(before);
    const causes = [
      { index: 0, code: 'WORKSPACE_NOT_FOUND', cause: expect.stringContaining(name) },
    ];
    await eventually(() =>
      expect(hookjet.logs()).toContainEqual(expect.objectContaining({ transport, causes })),
    );
  });
});

it('a refusal by REST is a problem that names each field', async () => {
  const { status, headers, body } = await api.post(
    '/v1/events',
    untouched.event({ colour: 1, size: 2 }),
  );
  expect([status, headers['content-type']]).toEqual([
    422,
    expect.stringContaining('application/problem+json'),
  ]);
  expect(body.errors.map(({ location }) => location)).toEqual(['colour', 'size']);
  expect((await api.post('/v1/events')).status).toBe(400);
});

it('a batch or a body far past its limit is refused whole', async () => {
  const long = await api.post('/v1/events/batch', { events: Array(1001).fill(untouched.event()) });
  expect([long.status, long.body.detail]).toEqual([422, expect.stringContaining('limit of 1000')]);
  const heavy = untouched.event({ data: { pad: 'x'.repeat(17 * 2 ** 20) } });
  for (const [path, body, limit] of [
    ['/v1/events', heavy, 2 ** 20],
    ['/v1/events/batch', { events: [heavy] }, 2 ** 24],
  ]) {
    const answer = await api.post(path, body);
    expect([answer.status, answer.body.detail]).toEqual([413, expect.stringContaining(`${limit}`)]);
  }
});

it('a body of unstated length is read up to the limit, whatever its content type', async () => {
  const inChunks = (event) =>
    fetch(`${hookjet.url}/v1/events`, {
      method: 'POST',
      headers: { ...bearer(hookjet.operatorKey), 'content-type': 'no type at all' },
      body: new Blob([JSON.stringify(event)]).stream(),
      duplex: 'half',
    });
  const heavy = await inChunks(untouched.event({ data: { pad: 'x'.repeat(8 * 2 ** 20) } }));
  expect([heavy.status, (await heavy.json()).detail]).toEqual([
    413,
    expect.stringContaining(`${2 ** 20}`),
  ]);
  expect((await inChunks(workspace.event({ data: { pad: 'x'.repeat(2 ** 19) } }))).status).toBe(
    202,
  );
});

it('a request that is cut off is logged as unreadable', async () => {
  const json = JSON.stringify(untouched.event());
  const cut = request(`${hookjet.url}/v1/events`, {
    method: 'POST',
    headers: { ...bearer(hookjet.operatorKey), 'content-length': json.length + 1 },
  });
  cut.on('error', () => undefined).write(json, () => cut.destroy());
  await eventually(() => expect(hookjet.output()).toContain('The request could not be read'));
});

it("a name that any endpoint's flat envelope uses is refused", async () => {
  const faylee = await api.createWorkspace({ profile: 'faylee', external_id: 1 });
  const event = faylee.event({ type: 'recording.ready', data: { sent_at: 'mine' } });
  expect((await api.post('/v1/events', event)).status).toBe(202);
  await faylee.createEndpoint({
    url: 'http://old.test/',
    name: 'Old',
    event_types: ['comment.created'],
    profile: 'faylee-legacy',
  });
  expect((await api.post('/v1/events', event)).body.errors).toMatchObject([
    { location: 'data.sent_at' },
  ]);
});

it('no refused event was stored', async () => {
  const { id } = await untouched.publish();
  await eventually(async () =>
    expect(await api.list(`${untouched.path}/events`)).toMatchObject([{ id }]),
  );
});
