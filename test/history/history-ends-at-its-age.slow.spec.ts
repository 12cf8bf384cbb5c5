import {
  until,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
} from '../support';
import { holdLog } from '../support/fill';

const env = { HOOKJET_PARTITIONS: '1', HOOKJET_RETENTION_INTERVAL: '100ms' };

let hookjet: Hookjet;
afterEach(() => hookjet.close());

async function stateOf(kind: string) {
  const connection = await hookjet.nats.connect();
  const { streams } = await connection.jetstreamManager();
  return (await streams.info(`HOOKJET_${kind}_0`).finally(() => connection.close())).state;
}

test('HOOKJET_HISTORY ends it, but an event stays while its id must be remembered', async () => {
  hookjet = await startHookjet({ ...env, HOOKJET_HISTORY: '1s' });
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: (await startReceiver()).url });
  await workspace.publish();
  const { last_seq: withoutId } = await stateOf('EVENTS');
  await workspace.publish({ id: 'once' });
  await workspace.publish();
  await eventually(async () => expect((await stateOf('EVENTS')).first_seq).toBe(withoutId + 1));
  const trimmedAt = Date.now();
  await until(() => Date.now() > trimmedAt + 1000);
  await eventually(async () => expect((await stateOf('FACTS')).first_seq).toBeGreaterThan(1));

  const other = workspace.event({ id: 'once', data: { other: true } });
  expect((await hookjet.api.post('/v1/events', other)).body.code).toBe('EVENT_ID_CONFLICT');
  expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(3);
  expect((await hookjet.api.get('/v1/status')).body.broker.history_missing_seconds).toBe(0);
});

test('by default it is as long as the longest retention that is in use', async () => {
  hookjet = await startHookjet({ ...env, HOOKJET_IDEMPOTENCY_WINDOW: '1s' });
  const { url } = await startReceiver();
  const workspace = await hookjet.api.createWorkspace({ profile: { log_retention: '1s' } });
  await workspace.createEndpoint({ url });
  const longer = await workspace.createEndpoint({ url, profile: 'standard' });
  await workspace.publish();
  await eventually(async () => expect(await workspace.deliveries()).toHaveLength(2));
  await eventually(async () => expect(await workspace.deliveries()).toHaveLength(1));
  expect((await stateOf('FACTS')).first_seq).toBe(1);

  await succeeded(hookjet.api.delete(`${workspace.path}/endpoints/${longer.id}`));
  await eventually(async () => expect((await stateOf('FACTS')).first_seq).toBeGreaterThan(1));
  await eventually(async () => expect((await stateOf('EVENTS')).messages).toBeLessThan(2));
});

test('an event that is old and delivered stays until the log has its content', async () => {
  const ages = { HOOKJET_HISTORY: '1s', HOOKJET_IDEMPOTENCY_WINDOW: '1s' };
  hookjet = await startHookjet({ ...env, ...ages });
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish();
  await workspace.waitForDelivery({ state: 'succeeded' });

  const resumeLog = await holdLog(hookjet);
  for (const n of [1, 2, 3]) await workspace.publish({ data: { n } });
  // Long enough for their age to pass, and for fan-out to store its bookmark.
  const publishedAt = Date.now();
  await until(() => Date.now() > publishedAt + 2500);
  expect(receiver.requests).toHaveLength(4);
  expect((await stateOf('EVENTS')).messages).toBe(4);
  await resumeLog();

  await eventually(async () => expect((await stateOf('EVENTS')).messages).toBe(1));
  const bodies = [];
  for (const { id } of await workspace.deliveries())
    bodies.push((await workspace.delivery(id)).body);
  expect(bodies.sort()).toEqual(receiver.requests.map(({ body }) => String(body)).sort());
});
