import { eventIds, eventually, startHookjet, startReceiver } from '../support';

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
