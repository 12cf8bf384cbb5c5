import { createAccount, sharedHookjet, succeeded, uniqueName } from '../support';
import { isSignedWith, NOTE, setUp, statusAndMessage } from './customer';

const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
const SECRET = `whsec_${Buffer.from('a secret from the old sender').toString('base64')}`;

const faultsIn = ({ status, body }) => {
  expect([status, body.message]).toEqual([
    400,
    'Request could not be completed due to validation errors.',
  ]);
  return body.errors.map(({ location }) => location);
};

test.concurrent(
  'a webhook is created, read, changed and deleted, each with 200 and JSON',
  async () => {
    const { webhooks, valid } = await setUp();
    const created = await webhooks.create(valid);
    const { secret, ...webhook } = created.body.webhook;
    expect(secret).toMatch(/^whsec_[A-Za-z0-9+/]{32}$/);
    expect(webhook).toEqual({
      ...valid,
      id: expect.stringMatching(/^[A-Za-z0-9]{16}$/),
      description: '',
      status: 'active',
      scope: 'user',
      created_at: TIME,
      updated_at: TIME,
    });

    const change = { enabled_events: ['action_item.completed', NOTE], status: 'inactive' };
    const answers = [
      await webhooks.get(webhook.id),
      await webhooks.list(),
      await webhooks.update(webhook.id, change),
      await webhooks.update(webhook.id, { description: 'Archive', enabled_events: null }),
      await webhooks.delete(webhook.id),
    ];
    expect(answers.map(({ body }) => body)).toEqual([
      { webhook },
      { webhooks: { page_info: { cursor: null, page_size: 20 }, data: [webhook] } },
      { webhook: { ...webhook, ...change, updated_at: TIME } },
      { webhook: { ...webhook, ...change, description: 'Archive', updated_at: TIME } },
      { webhook_id: webhook.id, deleted: true },
    ]);
    for (const { status, headers } of [created, ...answers]) {
      expect([status, headers['content-type'].split(';')[0]]).toEqual([200, 'application/json']);
    }
    expect(statusAndMessage(await webhooks.get(webhook.id))).toEqual([404, 'Webhook not found']);
  },
);

test.concurrent('a key that is missing, unknown or of another provider gets 401', async () => {
  const { api, withKey } = await setUp();
  const { admin: stranger } = await createAccount('standard');
  for (const answer of [
    await api.as(undefined).get('/api/v1/webhooks'),
    await withKey('no-such-key').list(),
    await withKey(stranger.token).list(),
  ]) {
    expect([answer.status, answer.body]).toEqual([401, { message: expect.any(String) }]);
  }
});

test.concurrent('a malformed request gets 400 with each field, and changes nothing', async () => {
  const { webhooks, valid, add } = await setUp();
  expect((await webhooks.create({ enabled_events: [] })).body.errors).toEqual([
    { location: 'url', message: 'Field required' },
  ]);
  for (const [body, locations] of [
    [{}, ['url', 'enabled_events']],
    [{ ...valid, enabled_events: NOTE }, ['enabled_events']],
    [{ ...valid, scope: 'team' }, ['scope']],
    [{ ...valid, status: 'failed' }, ['status']],
    [{ ...valid, status: 'disabled' }, ['status']],
    ['[]', ['body']],
    ['{"url":', ['body']],
  ]) {
    expect(faultsIn(await webhooks.create(body))).toEqual(locations);
  }
  expect(await webhooks.ids()).toEqual([]);

  const { id } = await add();
  expect(faultsIn(await webhooks.update(id, { status: 'failed' }))).toEqual(['status']);
  expect(faultsIn(await webhooks.update(id, { scope: 'workspace' }))).toEqual(['scope']);
  expect((await webhooks.get(id)).body.webhook).toMatchObject({ status: 'active', scope: 'user' });
});

test.concurrent("fields that Fellow lacks are ignored, the operator's among them", async () => {
  const { add, receiver } = await setUp();
  const webhook = await add({ id: 'mine', secret: SECRET, skip_verification: true, colour: 1 });
  expect(webhook.id).not.toBe('mine');
  expect(webhook.secret).not.toBe(SECRET);
  expect(receiver.challenges).toHaveLength(1);
});

test.concurrent('unknown event types are named, with the four valid ones', async () => {
  const { webhooks, valid, add } = await setUp();
  const change = { enabled_events: ['foo.bar', NOTE, 'ai_note.*'] };
  const message =
    'Invalid event types: foo.bar, ai_note.*. Valid types are: action_item.assigned, ' +
    'action_item.completed, ai_note.generated, ai_note.shared_to_channel';
  for (const { status, body } of [
    await webhooks.create({ ...valid, ...change }),
    await webhooks.update((await add()).id, change),
  ]) {
    expect([status, body]).toEqual([400, { message }]);
  }
});

test.concurrent('a workspace webhook must name an event', async () => {
  const { webhooks, valid, add } = await setUp();
  const { id } = await add({ scope: 'workspace' });
  const refusal = [400, 'A workspace webhook must subscribe to at least one event'];
  const empty = { ...valid, scope: 'workspace', enabled_events: [] };
  expect(statusAndMessage(await webhooks.create(empty))).toEqual(refusal);
  expect(statusAndMessage(await webhooks.update(id, { enabled_events: [] }))).toEqual(refusal);
});

/** Imports a user's webhooks, and gives their client. */
async function imported(endpoints: object[]) {
  const { withKey, receiver } = await setUp();
  const [id, token] = [uniqueName('ws'), uniqueName('old-key')];
  const inventory = {
    id,
    profile: 'fellow',
    users: [{ id: 'u1', admin: true }],
    keys: [{ id: 'k1', user_id: 'u1', admin: true, token }],
    endpoints: endpoints.map((each) => ({
      url: receiver.url,
      secret: SECRET,
      user_id: 'u1',
      ...each,
    })),
  };
  await succeeded(sharedHookjet().api.post('/v1/import', { workspaces: [inventory] }));
  return { id, webhooks: withKey(token), receiver };
}

test.concurrent('lists come 20 to a page, or up to 50, and a cursor leads on', async () => {
  const ids = Array.from({ length: 51 }, (_, n) => `w${n}`);
  const { webhooks } = await imported(ids.map((id, n) => ({ id, created_at: new Date(n) })));
  const page = async (query) => (await succeeded(webhooks.list(query))).webhooks;

  expect((await page({})).data).toHaveLength(20);
  const first = await page({ page_size: '50' });
  const last = await page({ page_size: '50', cursor: first.page_info.cursor });
  expect([...first.data, ...last.data].map(({ id }) => id)).toEqual(ids);
  expect(last.page_info).toEqual({ cursor: null, page_size: 50 });

  expect(faultsIn(await webhooks.list({ page_size: '51' }))).toEqual(['page_size']);
  expect(faultsIn(await webhooks.list({ cursor: 'junk' }))).toEqual(['cursor']);
});

test.concurrent('lists are filtered by status and by inclusive times', async () => {
  const { webhooks } = await imported([
    { id: 'a', created_at: '2025-01-01T00:00:00Z' },
    { id: 'b', created_at: '2025-02-01T00:00:00.600Z', status: 'disabled' },
    { id: 'c', created_at: '2025-03-01T00:00:00Z', status: 'disabled', disabled_reason: 'failing' },
  ]);
  const { created_at, updated_at } = (await webhooks.get('b')).body.webhook;
  for (const [filters, ids] of [
    [{ status: 'active' }, ['a']],
    [{ status: 'inactive' }, ['b']],
    [{ status: 'failed' }, ['c']],
    [{ created_at_start: created_at }, ['b', 'c']],
    [{ created_at_end: created_at }, ['a', 'b']],
    [{ created_at_start: '2025-03-01T02:00:00+02:00', status: null }, ['c']],
    [{ status: 'inactive', updated_at_start: updated_at, updated_at_end: updated_at }, ['b']],
    [{ updated_at_start: '2999-01-01T00:00:00Z' }, []],
    [{ updated_at_end: '2025-06-01T00:00:00Z' }, []],
  ]) {
    expect([filters, await webhooks.ids(filters)]).toEqual([filters, ids]);
  }
  for (const [filters, location] of [
    ['active', 'filters'],
    ['{"scope":"user"}', 'scope'],
    ['{"created_at_end":"yesterday"}', 'created_at_end'],
  ]) {
    expect(faultsIn(await webhooks.list({ filters }))).toEqual([location]);
  }
});

test.concurrent(
  'after an import, old tokens, ids and secrets work with no new challenge',
  async () => {
    const { id, webhooks, receiver } = await imported([
      { id: 'Qm4Zt7LwXc1Vb8Na' },
      { id: 'Rn5Yu8KxWd2Tc9Mb', scope: 'workspace', key_id: 'k1', event_types: [NOTE] },
    ]);
    for (const webhookId of ['Qm4Zt7LwXc1Vb8Na', 'Rn5Yu8KxWd2Tc9Mb']) {
      const change = { url: receiver.url, description: 'Moved' };
      const { body } = await webhooks.update(webhookId, change);
      expect(body.webhook).toMatchObject({ id: webhookId, status: 'active', ...change });
    }
    const event = { workspace: id, type: NOTE, data: {}, recipients: [{ user_id: 'u1' }] };
    await succeeded(sharedHookjet().api.post('/v1/events', event));

    const requests = await receiver.waitFor(2);
    expect(requests.map((request) => isSignedWith(SECRET, request))).toEqual([true, true]);
    expect(receiver.challenges).toEqual([]);
  },
);
