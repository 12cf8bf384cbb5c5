import { completed, readJob } from '../erasure/jobs';
import { eventIds, eventually, sharedHookjet, succeeded, until } from '../support';
import { replayTarget } from './replays';

const { api } = sharedHookjet();

async function withHistory(events: number, profile?: object) {
  const ws = await api.createWorkspace({ profile });
  await ws.publishMany(events);
  return ws;
}

test.each([
  ['has a rate limit', { rate_limit: 5 }, 200],
  ['is ordered and slow', { ordered: true }, { delay: 100 }],
])(
  'a live event goes soon, and a cancel stops the rest, where the endpoint %s',
  async (_, fields, reply) => {
    const ws = await withHistory(300);
    const { receiver, start } = await replayTarget(ws, fields, reply);
    const job = await start();
    await receiver.waitFor(8);
    await ws.publish({ id: 'live' });
    const before = receiver.requests.length;
    await until(() => eventIds(receiver.requests).includes('live'));
    expect(eventIds(receiver.requests).indexOf('live') - before).toBeLessThan(30);

    await succeeded(api.post(`/v1/jobs/${job.id}/cancel`));
    const atCancel = receiver.requests.length;
    await ws.publish({ id: 'last' });
    await until(() => eventIds(receiver.requests).includes('last'));
    await eventually(async () => {
      const { state, done } = await readJob(api, job);
      expect([state, done]).toEqual(['cancelled', receiver.requests.length - 2]);
    });
    expect(receiver.requests.length - atCancel).toBeLessThan(30);
  },
);

test('a suspended endpoint is given nothing until it is resumed', async () => {
  const ws = await withHistory(20);
  const [target, other] = [await replayTarget(ws), await replayTarget(ws)];
  await target.change({ suspended: true });
  const job = await target.start();
  // A workspace's jobs take turns, so the first has had as many steps.
  await other.replay();
  expect(await readJob(api, job)).toMatchObject({ state: 'running', total: 20, done: 0 });
  await target.change({ suspended: false });
  expect(await completed(api, job)).toMatchObject({ done: 20 });
  expect(target.receiver.requests).toHaveLength(20);
});

test('a failing endpoint is given little, and one that is turned off ends the job', async () => {
  const ws = await withHistory(1000, { retry: { delays: ['1h'] } });
  const [failing, other] = [await replayTarget(ws, {}, 500), await replayTarget(ws)];
  const job = await failing.start();
  await failing.receiver.waitFor(100);
  await other.replay();
  expect((await readJob(api, job)).done).toBeLessThan(500);

  await failing.change({ status: 'disabled' });
  await failing.change({ status: 'active' });
  await eventually(async () => {
    const reason = 'The endpoint was turned off';
    expect(await readJob(api, job)).toMatchObject({ state: 'failed', reason });
  });
});
