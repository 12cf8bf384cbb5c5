import { eventually, sharedHookjet, startReceiver, succeeded, until } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

async function setUp(profile: object) {
  const ws = await api.createWorkspace({ profile });
  const receiver = await startReceiver({ reply: 500 });
  const endpoint = await ws.createEndpoint({ url: receiver.url });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const turn = (status: string) => succeeded(api.patch(path, { status }));
  const shows = (route: string, fields: object) =>
    eventually(async () =>
      expect(await succeeded(api.get(`${path}/${route}`))).toMatchObject(fields),
    );
  return { ws, receiver, endpoint, path, turn, shows };
}

test.concurrent('it starts before the endpoint went off, and tells retries apart', async () => {
  const { ws, receiver, endpoint, path, turn, shows } = await setUp({ retry: { delays: ['1h'] } });
  await shows('missed', { total: 0, since: null, may_find_more: false });
  await ws.publish();
  const first = await ws.waitForDelivery({ state: 'failed' });
  await succeeded(api.post(`${path}/test`));
  await turn('disabled');
  await ws.publish();
  const since = first.created_at;
  await shows('missed', { total: 2, since, may_find_more: false });
  await shows(`missed?since=${new Date(Date.parse(since) + 1).toISOString()}`, { total: 1 });

  await turn('active');
  const recovery = `recoveries/${(await succeeded(api.post(`${path}/recover`, { since }))).id}`;
  await shows(recovery, { state: 'completed', succeeded: 0, retrying: 2, failed: 0 });
  await shows('missed', { total: 0, since: null });

  receiver.replyWith(200);
  const [newest] = await ws.deliveries({ state: 'failed' });
  await succeeded(api.post(`${ws.path}/deliveries/${newest.id}/retry`));
  await shows(recovery, { succeeded: 1, retrying: 1, failed: 0 });
  await turn('disabled');
  await shows(recovery, { succeeded: 1, retrying: 0, failed: 1 });
  const { stdout } = await hookjet.run(['endpoints', 'missed', ws.id, endpoint.id, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ total: 1 });

  await turn('active');
  const left = await ws.deliveries({ state: 'cancelled' });
  const original = left.find((each) => !each.redelivery && each.event_id !== newest.event_id);
  await succeeded(api.post(`${ws.path}/deliveries/${original.id}/retry`));
  await shows(recovery, { succeeded: 2, retrying: 0, failed: 0 });
  await shows('missed', { total: 0 });
});

test.concurrent('a long outage is counted in part, and still taken from its start', async () => {
  const { ws, path, turn, shows } = await setUp({});
  await turn('disabled');
  await ws.publish();
  const first = await ws.waitForDelivery({ state: 'cancelled' });
  await ws.publishMany(2100);
  await until(async () => (await ws.counts()).cancelled === 2101);
  await shows('missed', { total: 2000, may_find_more: true, since: first.created_at });
  await succeeded(api.delete(path));
});
