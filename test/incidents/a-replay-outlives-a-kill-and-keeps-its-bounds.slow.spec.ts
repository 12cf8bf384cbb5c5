import { join } from 'node:path';
import { completed, logged, readJob } from '../erasure/jobs';
import { breakAt } from '../erasure/stops';
import { eventIds, eventually, type Hookjet, startHookjet, succeeded, until } from '../support';
import { replayTarget } from './replays';

let hookjet: Hookjet;

beforeAll(async () => {
  const env = {
    HOOKJET_PARTITIONS: '1',
    HOOKJET_LEASE_TTL: '3s',
    HOOKJET_BACKLOG_MAX_BYTES: '200KB',
    HOOKJET_RETENTION_INTERVAL: '200ms',
    TEST_BUGS: 'Dispatch.send,Jobs.move',
  };
  const nodeArgs = ['--require', join(__dirname, '../support/inject-bugs.cjs')];
  hookjet = await startHookjet(env, { nodeArgs });
});
afterAll(() => hookjet.close());

test('killed before a batch is sent, or after, it skips nothing and repeats only under the same ids', async () => {
  const profile = { headers: { 'x-delivery': '{delivery_id}' } };
  const ws = await hookjet.api.createWorkspace({ profile });
  const ids = await ws.publishMany(300, (n) => ({ id: `event-${n}` }));
  const target = await replayTarget(ws);
  const cursorOf = async () => (await hookjet.query(`select cursor from jobs`))[0].cursor;
  const heldUp = () => hookjet.logs().filter(({ msg }) => msg === 'A job is held up').length;
  const killOnceHeldUp = async (mend: () => void, before: number) => {
    await until(() => heldUp() > before);
    await hookjet.kill();
    mend();
    return (await cursorOf()).planned.map(([, stamp]) => stamp);
  };

  // The batch that has the event is stored, and not sent.
  const mendSending = breakAt(hookjet, 'Dispatch.send', "'event-100'");
  const job = await target.start({ only: 'all' });
  const unsent = await killOnceHeldUp(mendSending, 0);
  expect(eventIds(target.receiver.requests)).not.toContain('event-100');
  // It is then sent, and not marked as sent.
  const mendMarking = breakAt(hookjet, 'Jobs.move', 'planned: undefined');
  await hookjet.start();
  await until(() => eventIds(target.receiver.requests).includes('event-100'));
  expect(await killOnceHeldUp(mendMarking, 0)).toEqual(unsent);
  await hookjet.start();

  expect(await completed(hookjet.api, job)).toMatchObject({ done: 300, counts: { sent: 300 } });
  await logged(ws, 300, 'succeeded');
  const sent = new Map(
    target.receiver.requests.map(({ headers }) => [headers['x-delivery'], headers['webhook-id']]),
  );
  expect([...sent.values()].sort()).toEqual(ids.sort());
  expect([...sent.keys()].map((id) => id.slice(4, 36))).toEqual(expect.arrayContaining(unsent));
});

test("it leaves most of a failing endpoint's backlog to live events", async () => {
  const ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  await ws.publishMany(60, () => ({ data: { text: 'x'.repeat(10_000) } }));
  const [failing, other] = [await replayTarget(ws, {}, 500), await replayTarget(ws)];
  const job = await failing.start();
  await other.replay();
  const { done, state } = await readJob(hookjet.api, job);
  expect({ state, hasBegun: done > 0, fits: done < 10 }).toEqual({
    state: 'running',
    hasBegun: true,
    fits: true,
  });
  expect(await ws.deliveries({ state: 'dead' })).toEqual([]);
});

test('its delivery keeps its event and body past their retention, and through a rebuild', async () => {
  const { api } = hookjet;
  const document = { extends: 'standard', retry: { delays: ['1h'] } };
  const profile = await api.createProfile(document);
  const ws = await api.createWorkspace({ profile });
  await ws.publishMany(2, (n) => ({ id: `e${n}`, data: { n } }));
  await (await replayTarget(ws, {}, 500)).replay({ event_ids: ['e0'] });
  const waiting = await ws.waitForDelivery({ state: 'failed' });

  await succeeded(
    api.put(`/v1/profiles/${profile}?force=true`, { ...document, log_retention: '1s' }),
  );
  await eventually(async () =>
    expect(await api.list(`${ws.path}/events`)).toMatchObject([{ id: 'e0' }]),
  );
  expect(await hookjet.stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
  expect(await ws.delivery(waiting.id)).toEqual(waiting);
  expect((await succeeded(api.get(`${ws.path}/events/e0`))).data).toEqual({ n: 0 });
});
