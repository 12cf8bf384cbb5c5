import {
  eventIds,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';
import { holdLog } from '../support/fill';

let hookjet: Hookjet;

// The broker is a foreign one, left at its default of 1 MiB a message.
beforeAll(async () => {
  hookjet = await startHookjet(
    {
      HOOKJET_PARTITIONS: '1',
      HOOKJET_BACKLOG_MAX_BYTES: '2MB',
      HOOKJET_BACKLOG_MAX_AGE: '8s',
      HOOKJET_STORAGE_LIMIT: '60MB',
    },
    { nats: { config: { max_payload: 1_048_576 } } },
  );
});

it('a message that cannot be read is set aside, counted and listed', async () => {
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const [{ uid, workspace_uid }] = await hookjet.query('select uid, workspace_uid from endpoints');
  const connection = await hookjet.nats.connect();
  for (const subject of ['events.0', 'dispatch.0', `queue.0.${workspace_uid}.${uid}`, 'facts.0']) {
    await connection.jetstream().publish(`hookjet.${subject}`, 'not a record');
  }
  await connection.close();

  const { id } = await workspace.publish();
  await workspace.waitForDelivery({ event_id: id, state: 'succeeded' });
  await eventually(async () => {
    const listed = await hookjet.api.list('/v1/set-aside');
    expect(listed.map((each) => each.stream).sort()).toEqual(
      ['DISPATCH_0', 'EVENTS_0', 'FACTS_0', 'QUEUE_0'].map((name) => `HOOKJET_${name}`),
    );
    expect(await hookjet.metric('hookjet_set_aside_total')).toBe(4);
  });
  await receiver.close();
});

it('large events and packs are fitted to what the broker allows', async () => {
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const ids = await workspace.publishMany(2, (n) => ({
    data: { text: 'x'.repeat(n ? 1_000_000 : 400_000) },
  }));

  expect(eventIds(await receiver.waitFor(2)).sort()).toEqual(ids.sort());
  const tooLarge = workspace.event({ data: { text: 'x'.repeat(1_040_000) } });
  expect((await hookjet.api.post('/v1/events', tooLarge)).status).toBe(413);
  await receiver.close();
});

it("past a backlog's cap in bytes or age, deliveries are logged dead", async () => {
  const receiver = await startReceiver({ reply: 'hang' });
  const workspace = await hookjet.api.createWorkspace({ profile: { timeout: '2m' } });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  await workspace.publishMany(30, () => ({ data: { text: 'x'.repeat(100_000) } }));

  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'dead' })).toHaveLength(29),
  );
  expect(await hookjet.metric('hookjet_deliveries_dead_total', { reason: 'backlog_full' })).toBe(
    10,
  );
  expect(await hookjet.metric('hookjet_deliveries_dead_total', { reason: 'expired' })).toBe(19);
  expect(receiver.requests).toHaveLength(1);
  await receiver.close();
});

it('a broker that is nearly full answers 503, and still delivers all that it accepted', async () => {
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const event = workspace.event({ data: { text: 'x'.repeat(200_000) } });
  let accepted = 0;
  const resumeLog = await holdLog(hookjet);
  const refusal = await until(
    async () => {
      const answer = await hookjet.api.post('/v1/events', event);
      if (answer.status !== 202) return answer;
      await receiver.waitFor(++accepted);
    },
    { interval: 1 },
  );

  expect(refusal).toMatchObject({ status: 503, headers: { 'retry-after': expect.any(String) } });
  await resumeLog();
  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(accepted),
  );
  await succeeded(hookjet.api.delete(workspace.path));
  await receiver.close();
});
