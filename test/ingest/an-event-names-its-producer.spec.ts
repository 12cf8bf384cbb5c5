import { encodeEventsRecord, newStamp, type WorkspaceUid } from '@hookjet/records';
import { connectToNats, type Hookjet, startHookjet, until } from '../support';
import { connectProducers, TRANSPORTS } from '../support/producers';

let hookjet: Hookjet;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
});

const lastUseOf = async ({ id }: { id: string }): Promise<string | null> =>
  (await hookjet.api.list('/v1/producer-keys')).find((key) => key.id === id).last_used_at;

test('the operator is told the key or the source of an event, and an admin is not', async () => {
  const workspace = await hookjet.api.createWorkspace();
  const admin = await workspace.createMember({ admin: true });
  const key = await hookjet.api.createProducerKey();
  await hookjet.api.as(key.token).post('/v1/events', workspace.event({ id: 'keyed' }));
  await workspace.publish({ id: 'operators' });
  const [{ uid }] = await hookjet.query('select uid from workspaces where id = $1', [workspace.id]);
  const head = {
    ...{ workspace: Number(uid) as WorkspaceUid, acceptance: newStamp(), occurredAt: Date.now() },
    ...{ id: 'sourced', type: 'thing.happened', source: 'orders' },
  };
  const events = [{ head, data: Buffer.from('{}'), recipients: [] }];
  const nats = await connectToNats(hookjet.natsUrl);
  await nats.request('hookjet.events.0', encodeEventsRecord({ kind: 'events', events }));
  await nats.close();

  const origins = async (api = hookjet.api) =>
    (await api.list(`${workspace.path}/events`))
      .map(({ id, producer_key_id, source }) => [id, producer_key_id, source])
      .sort();
  await until(async () => (await origins()).length === 3);
  expect(await origins()).toEqual([
    ['keyed', key.id, null],
    ['operators', null, null],
    ['sourced', null, 'orders'],
  ]);
  expect((await origins(admin.api)).flatMap(([, ...origin]) => origin)).toEqual(
    Array(6).fill(null),
  );
});

test('a key shows its first use by any transport', async () => {
  const workspace = await hookjet.api.createWorkspace();
  const producers = await connectProducers(hookjet, hookjet.natsUrl);
  const unused = await hookjet.api.createProducerKey();
  const use = async (transport: (typeof TRANSPORTS)[number]) => {
    const key = await hookjet.api.createProducerKey();
    const before = Date.now();
    await producers.publish(transport, workspace.event(), { Authorization: `Bearer ${key.token}` });
    const after = Date.now();
    const usedAt = Date.parse(await until(() => lastUseOf(key)));
    expect(usedAt).toBeGreaterThanOrEqual(before);
    expect(usedAt).toBeLessThanOrEqual(after);
  };
  await Promise.all(TRANSPORTS.map(use));
  expect(await lastUseOf(unused)).toBeNull();
  await producers.close();
});

test('a later use is not written at once, and a clean stop keeps it', async () => {
  const workspace = await hookjet.api.createWorkspace();
  const [key, other] = await Promise.all([1, 2].map(() => hookjet.api.createProducerKey()));
  const use = ({ token }) => hookjet.api.as(token).post('/v1/events', workspace.event());
  await use(key);
  const first = await until(() => lastUseOf(key));
  await use(key);
  await use(other);
  await until(() => lastUseOf(other));
  expect(await lastUseOf(key)).toBe(first);

  await hookjet.stop();
  const query = 'select last_used_at from producer_keys where id = $1';
  const [{ last_used_at }] = await hookjet.query(query, [key.id]);
  expect(last_used_at.getTime()).toBeGreaterThan(Date.parse(first));
});
