import { endOf, holdSecondBatch, SINCE_EVER } from '../incidents/missing-endpoints';
import { eventIds, eventually, startHookjet, startReceiver, succeeded, until } from '../support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';

let main: string;

beforeAll(async () => {
  ({ main } = await buildFirstRelease());
}, BUILD_TIMEOUT_MS);

test('one that had ended is listed, and those that had not go on and send nothing twice', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' }, { main });
  const { api } = hookjet;
  const [ws, receiver] = await Promise.all([api.createWorkspace(), startReceiver()]);
  const endpoint = await ws.createEndpoint({ url: receiver.url, status: 'disabled' });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const recover = (fields = {}) =>
    succeeded(api.post(`${path}/recover`, { ...SINCE_EVER, ...fields }));
  const ids = await ws.publishMany(2);
  await until(async () => (await ws.counts()).cancelled === 2);
  const firstTwo = { until: new Date().toISOString() };
  ids.push(...(await ws.publishMany(1100)));
  await until(async () => (await ws.counts()).cancelled === 1102);
  await succeeded(api.patch(path, { status: 'active' }));

  const hold = await holdSecondBatch(hookjet);
  const [ended, halfWay, waiting] = [await recover(firstTwo), await recover(), await recover()];
  await hold.reached();
  await hookjet.kill();
  await hold.remove();
  hookjet.upgrade();
  await hookjet.start();

  const jobs = await Promise.all([waiting, halfWay, ended].map((each) => endOf(api, each)));
  const expected = [
    { id: waiting.id, state: 'completed', total: 0, done: 0 },
    { id: halfWay.id, state: 'completed', total: 1100, done: 1100 },
    { id: ended.id, state: 'completed', total: 2, done: 2 },
  ];
  expect(jobs).toMatchObject(expected);
  await eventually(async () =>
    expect(await api.list(`${path}/recoveries`)).toMatchObject(expected),
  );
  expect(new Set(eventIds(receiver.requests))).toEqual(new Set(ids));
  expect(await ws.deliveries()).toHaveLength(2 * ids.length);
});
