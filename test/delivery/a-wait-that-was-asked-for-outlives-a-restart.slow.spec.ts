import { eventIds, startHookjet, startReceiver, succeeded, until } from '../support';

const BACKLOG = 3000;

test('a long wait holds no consumer, outlives a restart, and then sends each delivery once', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  const connection = await hookjet.nats.connect();
  const { streams } = await connection.jetstreamManager();
  const queue = async () => (await streams.info('HOOKJET_QUEUE_0')).state;
  const receiver = await startReceiver({ reply: 'hang' });
  const workspace = await hookjet.api.createWorkspace({
    profile: { concurrency: 1, timeout: '5m' },
  });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  const ids = await workspace.publishMany(BACKLOG);
  await until(async () => (await queue()).consumer_count === 1);

  receiver.replyWith([{ status: 429, headers: { 'Retry-After': '3600' } }, 200]);
  receiver.release(200);
  const isPutAway = async () => {
    const [{ queued }] = (await succeeded(hookjet.api.get('/v1/status'))).broker.partitions;
    return queued === ids.length - 1 && (await queue()).consumer_count === 0;
  };
  await until(isPutAway);
  await hookjet.restart();
  const other = await startReceiver();
  await workspace.createEndpoint({ url: other.url });
  ids.push((await workspace.publish()).id);
  await other.waitFor();
  await until(isPutAway);
  expect(receiver.requests).toHaveLength(2);

  const path = `${workspace.path}/endpoints/${endpoint.id}`;
  await succeeded(hookjet.api.patch(path, { url: `${receiver.url}/new` }));
  await until(async () => (await queue()).messages === 1, { timeout: 90_000 });
  expect(eventIds(receiver.requests).sort()).toEqual(ids.sort());
  await connection.close();
});
