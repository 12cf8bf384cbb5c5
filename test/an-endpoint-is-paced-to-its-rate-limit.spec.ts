import { busiestSecond, eventIds, eventually, sharedHookjet, startReceiver } from './support';

const { api } = sharedHookjet();

it('100 events at 10 a second all arrive, paced, with one attempt each', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, rate_limit: 10 });

  const ids = await workspace.publishMany(100);
  await workspace.waitForDelivery(
    { state: 'pending' },
    (each) => each.waiting_for === 'rate_limit',
  );
  await receiver.waitFor(100);

  await eventually(async () => {
    const log = await workspace.deliveries();
    expect(log.map((each) => [each.state, each.attempt_count])).toEqual(
      ids.map(() => ['succeeded', 1]),
    );
  });
  expect(eventIds(receiver.requests).sort()).toEqual(ids.sort());
  expect(busiestSecond(receiver.requests)).toBeLessThanOrEqual(10);
  await receiver.close();
});
