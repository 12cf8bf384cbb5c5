import { eventIds, eventually, startReceiver, startStack, succeeded, until } from '../support';

test.each([1, 3])('on %i NATS server(s), and repeats no request', async (nodes) => {
  // Nothing times out, so the attempts that hang are open until the test answers them.
  const env = { HOOKJET_PARTITIONS: '1', HOOKJET_STOP_TIMEOUT: '10m' };
  const stack = await startStack(env, { nats: { nodes } });
  await stack.migrate();
  const [{ api }, , owner] = await Promise.all([
    stack.startApp('api'),
    stack.startApp('fanout'),
    stack.startApp('delivery'),
  ]);
  const profile = { timeout: '2m', retry: { delays: ['100ms'] } };
  const workspace = await api.createWorkspace({ profile });
  const [healthy, plain, ordered] = await Promise.all([
    startReceiver(),
    startReceiver({ reply: ['hang', 200] }),
    startReceiver({ reply: ['hang', 200] }),
  ]);
  await workspace.createEndpoint({ url: healthy.url });
  await workspace.createEndpoint({ url: plain.url });
  await workspace.createEndpoint({ url: ordered.url, ordered: true });
  await workspace.publish({ id: 'first' });
  await Promise.all([healthy, plain, ordered].map((receiver) => receiver.waitFor(1)));

  let hasExited = false;
  const exit = owner.stop().finally(() => (hasExited = true));
  const next = await stack.startApp('delivery');
  await until(() => next.metric('hookjet_partitions_held', { role: 'delivery' }));
  await workspace.publish({ id: 'second' });
  await healthy.waitFor(2);
  expect([hasExited, plain.requests.length, ordered.requests.length]).toEqual([false, 1, 1]);

  // Each endpoint moves to the new owner as soon as its own attempt has ended.
  plain.release(200);
  await plain.waitFor(2);
  expect([hasExited, ordered.requests.length]).toEqual([false, 1]);
  ordered.release(500);
  expect(await exit).toBe(0);

  await eventually(async () => {
    expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(6);
    const [partition] = (await succeeded(api.get('/v1/status'))).broker.partitions;
    expect(partition).toMatchObject({ open_packs: 0, queued: 0 });
  });
  expect([healthy, plain, ordered].map(({ requests }) => eventIds(requests))).toEqual([
    ['first', 'second'],
    ['first', 'second'],
    ['first', 'first', 'second'],
  ]);
  const attempts = (await workspace.deliveries()).map((each) => each.attempt_count);
  expect(attempts.sort()).toEqual([1, 1, 1, 1, 1, 2]);
  await stack.close();
});
