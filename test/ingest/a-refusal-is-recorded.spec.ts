import { headers } from 'nats';
import { createCustomer } from '../sources/provider';
import { connectToNats, sharedHookjet, succeeded, uniqueName, until } from '../support';
import { connectProducers, TRANSPORTS } from '../support/producers';

const hookjet = sharedHookjet();
const { api } = hookjet;
let producers, nats;

beforeAll(async () => {
  producers = await connectProducers(hookjet, hookjet.natsUrl);
  nats = await connectToNats(hookjet.natsProducerUrl);
});
afterAll(() => Promise.all([producers.close(), nats.close()]));

/** Oldest first. */
const refusals = (count: number, filters: Record<string, string>) =>
  until(async () => {
    const found = await api.list('/v1/refusals', filters);
    return found.length >= count && found.reverse();
  });

function fireAndForget(token: string, ...events: object[]): void {
  const sent = headers();
  sent.set('Authorization', `Bearer ${token}`);
  for (const event of events)
    nats.publish('hookjet.publish', JSON.stringify(event), { headers: sent });
}

it.each(TRANSPORTS)('by %s it can be found, without its data', async (transport) => {
  const [workspace, key] = await Promise.all([api.createWorkspace(), api.createProducerKey()]);
  const [id, reference] = [uniqueName(), uniqueName()];
  const since = new Date(Date.now() - 1).toISOString();
  const event = workspace.event({ id, reference, occurred_at: 'soon', data: { private: 1 } });
  await producers.publish(transport, event, { Authorization: 'Bearer wrong' });
  await producers.publish(transport, event, { Authorization: `Bearer ${key.token}` });

  const found = await refusals(1, { workspace: workspace.id });
  expect(found).toEqual([
    {
      id: expect.any(String),
      refused_at: expect.any(String),
      code: 'VALIDATION_ERROR',
      detail: expect.stringMatching(/^occurred_at: must be/),
      workspace: workspace.id,
      event_id: id,
      event_type: 'thing.happened',
      reference,
      transport,
      producer_key_id: key.id,
      source: null,
      kept: false,
    },
  ]);
  const search = (filters) => api.list('/v1/refusals', filters);
  for (const filters of [{ event_id: id }, { reference, since }, { producer_key_id: key.id }])
    expect(await search(filters)).toEqual(found);
  for (const filters of [{ code: 'RATE_LIMITED' }, { until: since }, { kept: 'true' }])
    expect(await search({ reference, ...filters })).toEqual([]);
  expect((await api.get(`/v1/refusals/${found[0].id}`)).body.body).toBeNull();
  const { body } = await api.get(`${workspace.path}/events/${id}`);
  expect(body).toMatchObject({ code: 'EVENT_NOT_FOUND', refusal_id: found[0].id });
});

it('each event of a batch has its own, and a request that cannot be read has one', async () => {
  const workspace = await api.createWorkspace({ ingest_limit: 1 });
  const key = await api.createProducerKey();
  const good = Array.from({ length: 11 }, (_, n) => workspace.event({ id: `e${n}` }));
  const events = [
    workspace.event({ id: 'odd', colour: 1 }),
    { ...good[0], workspace: 'no' },
    ...good,
  ];
  await api.as(key.token).post('/v1/events/batch', { events });
  await api.as(key.token).post('/v1/events/batch', { event: [] });

  expect(await refusals(4, { producer_key_id: key.id })).toMatchObject([
    { code: 'VALIDATION_ERROR', event_id: 'odd' },
    { code: 'WORKSPACE_NOT_FOUND', workspace: 'no' },
    { code: 'RATE_LIMITED', event_id: 'e10', workspace: workspace.id },
    { code: 'VALIDATION_ERROR', event_id: null },
  ]);
});

describe('one that nobody was told of', () => {
  it('goes out once, in order, when it is tried again', async () => {
    const { workspace, event, upTo } = await createCustomer(api, { ingest_limit: 1 });
    const numbers = Array.from({ length: 30 }, (_, n) => n);
    fireAndForget(hookjet.operatorKey, ...numbers.map((n) => event(n)));
    const [first] = await refusals(20, { workspace: workspace.id });
    expect(first).toMatchObject({ code: 'RATE_LIMITED', kept: true });
    expect(await hookjet.metric('hookjet_refusals_kept')).toBeGreaterThanOrEqual(20);

    await succeeded(api.patch(workspace.path, { ingest_limit: null }));
    const retry = () => hookjet.run(['refusals', 'retry', '--workspace', workspace.id]);
    expect((await Promise.all([retry(), retry()])).map(({ code }) => code)).toEqual([0, 0]);
    await workspace.publish(event(30));
    expect(await upTo(30)).toEqual([...numbers, 30]);
    expect(await api.list('/v1/refusals', { workspace: workspace.id })).toEqual([]);
  });

  it('gains no right that its key lacks, and can be discarded', async () => {
    const workspace = await api.createWorkspace();
    const key = await api.createProducerKey({ workspaces: ['another'] });
    const mine = { producer_key_id: key.id };
    fireAndForget(key.token, workspace.event());
    const [{ id }] = await refusals(1, mine);
    const retry = () => succeeded(api.post('/v1/refusals/retry', mine));
    expect(await retry()).toEqual({ retried: 0, left: 1 });
    await succeeded(api.delete(`/v1/producer-keys/${key.id}`));
    expect(await retry()).toEqual({ retried: 0, left: 1 });

    const shown = await hookjet.run(['refusals', 'show', id, '--json']);
    expect(JSON.parse(shown.stdout)).toMatchObject({
      detail: expect.stringContaining('key has been deleted'),
      body: JSON.stringify(workspace.event()),
    });
    expect((await api.post('/v1/refusals/discard', {})).status).toBe(422);
    expect((await hookjet.run(['refusals', 'discard', id, '--yes'])).stdout).toBe('Discarded 1\n');
    expect((await api.get(`/v1/refusals/${id}`)).body).toMatchObject({ kept: false, body: null });
  });

  it('loses its message to an erasure, and goes with its workspace', async () => {
    const workspace = await api.createWorkspace();
    const to = (user_id: string) => ({ recipients: [{ user_id }] });
    const [unread, unknown] = [{ colour: 'red' }, { type: 'webhook.test' }];
    const events = [unread, unknown].flatMap((fault) =>
      ['u1', 'u2'].map((user) => workspace.event({ ...fault, ...to(user), reference: user })),
    );
    fireAndForget(hookjet.operatorKey, ...events, workspace.event({ type: 'a', ...unread }));
    const own = { workspace: workspace.id };
    await refusals(5, own);
    const kept = async () =>
      (await api.list('/v1/refusals', { ...own, kept: 'true' })).map(({ reference }) => reference);

    await succeeded(api.post(`${workspace.path}/erasures`, { recipient: 'u1' }));
    expect((await kept()).sort()).toEqual([null, 'u2', 'u2']);
    await succeeded(api.post(`${workspace.path}/erasures`, { event_types: ['thing.*', 'a'] }));
    expect(await kept()).toEqual(['u2']);
    await succeeded(api.delete(workspace.path));
    expect(await api.list('/v1/refusals', own)).toEqual([]);
  });
});
