import { Dispatch, StorageShares } from '@hookjet/broker';
import { eventIds, eventually, startHookjet, startNats, startReceiver } from '../support';
import { connectBroker } from '../support/broker';

test('they take few messages, and go once each after a restart', async () => {
  const up = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  const nats = await up.nats.connect();
  const { streams } = await nats.jetstreamManager();
  const stateOf = async (stream: string) => (await streams.info(`HOOKJET_${stream}_0`)).state;
  const receiver = await startReceiver({ reply: [...Array(200).fill(500), 200] });
  const retry = { delays: ['5s'], jitter: 0 };
  const workspace = await up.api.createWorkspace({ profile: { retry, pause_after: null } });
  await workspace.createEndpoint({ url: receiver.url });
  const ids = await workspace.publishMany(200);
  await eventually(async () => expect(await up.metric('hookjet_retries_waiting')).toBe(200));
  await up.restart();

  await eventually(async () => {
    const log = await workspace.deliveries();
    expect(log.map((each) => [each.state, each.attempt_count])).toEqual(
      ids.map(() => ['succeeded', 2]),
    );
  });
  await eventually(async () => expect((await stateOf('DISPATCH')).messages).toBe(0));
  expect(eventIds(receiver.requests).sort()).toEqual([...ids, ...ids].sort());
  expect((await stateOf('QUEUE')).last_seq).toBeLessThan(100);
  await Promise.all([nats.close(), up.close()]);
});

test('a pack of them is stored though DISPATCH has just filled, and no more are begun', async () => {
  const login = { user: 'hookjet', password: 'secret' };
  const jetstream = { max_bytes_required: true, max_file: 90 * 2 ** 20 };
  const config = { authorization: undefined, accounts: { HOOKS: { users: [login], jetstream } } };
  const { broker, storage } = await connectBroker(await startNats({ credentials: login, config }));
  const lease = { epoch: 1, valid: () => true, signal: broker.closed };
  const dispatch = new Dispatch(broker, storage, new StorageShares(broker, storage)).of(0, lease);
  const { name, subject } = broker.namespace.dispatch(0);
  const size = (await broker.manager.streams.info(name)).config.max_bytes;
  const pack = Buffer.alloc(Math.floor(size / 50));
  await storage.refresh();
  expect(dispatch.hasRoomForRetries()).toBe(true);

  for (let left = 40; left > 0; left--) await broker.publish(subject, pack);
  await storage.refresh();
  expect(dispatch.hasRoomForRetries()).toBe(false);
  expect(await dispatch.addRetries(pack)).toBe(41);
});
