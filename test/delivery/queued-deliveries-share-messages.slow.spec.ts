import { eventIds, eventually, startHookjet, startReceiver, succeeded, until } from '../support';

test('they are counted one by one, and a restart in the middle of a message repeats none', async () => {
  const up = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  const nats = await up.nats.connect();
  const { streams } = await nats.jetstreamManager();
  const queued = async () =>
    (await succeeded(up.api.get('/v1/status'))).broker.partitions[0].queued;
  const receiver = await startReceiver({ reply: [...Array(30).fill(200), 'hang', 200] });
  const workspace = await up.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const suspend = (suspended: boolean) => succeeded(up.api.patch(workspace.path, { suspended }));

  await suspend(true);
  const ids = await workspace.publishMany(200);
  await eventually(async () => expect(await queued()).toBe(200));
  expect((await streams.info('HOOKJET_QUEUE_0')).state.messages).toBeLessThan(20);

  await suspend(false);
  await receiver.waitFor(31);
  await suspend(true);
  await eventually(async () => expect(await up.metric('hookjet_backlog_deliveries')).toBe(170));
  const stopped = up.stop();
  // The attempt outlasts the lease.
  await until(async () => {
    const filter = { subjects_filter: 'hookjet.state.draining.>' };
    return (await streams.info('HOOKJET_STATE', filter)).state.subjects;
  });
  receiver.release(200);
  await stopped;
  await up.start();
  await eventually(async () => expect(await queued()).toBe(169));
  await eventually(async () => expect(await up.metric('hookjet_backlog_deliveries')).toBe(169));

  await suspend(false);
  await until(async () => (await queued()) === 0);
  expect(eventIds(receiver.requests)).toEqual(ids);
  await Promise.all([nats.close(), up.close()]);
});
