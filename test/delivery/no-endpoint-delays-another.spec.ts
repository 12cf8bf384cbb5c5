import { eventIds, eventually, sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();

it('one event reaches a healthy endpoint while 5,000 wait for one that hangs', async () => {
  const [hanging, healthy] = await Promise.all([startReceiver({ reply: 'hang' }), startReceiver()]);
  // One workspace, so one partition; and no attempt times out while this runs.
  const workspace = await api.createWorkspace({ profile: { timeout: '2m' } });
  await workspace.createEndpoint({ url: hanging.url, event_types: ['thing.happened'] });
  await workspace.createEndpoint({ url: healthy.url, event_types: ['other.happened'] });

  const ids = await workspace.publishMany(5000);
  await workspace.publish({ type: 'other.happened' });
  await healthy.waitFor(1);
  await workspace.waitForDelivery({ state: 'delivering' });
  expect(hanging.requests).toHaveLength(64);

  hanging.replyWith(200);
  hanging.release();
  await hanging.waitFor(5000);
  expect(eventIds(hanging.requests).sort()).toEqual(ids.sort());
  await Promise.all([hanging.close(), healthy.close()]);
});

it('a new event does not wait behind 2,000 waiting retries', async () => {
  const receiver = await startReceiver({ reply: 500 });
  // Near enough that the endpoint's consumer stays open and holds every one of them.
  const workspace = await api.createWorkspace({
    profile: { retry: { delays: ['100s'], jitter: 0 } },
  });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publishMany(2000);
  await receiver.waitFor(2000);

  receiver.replyWith(200);
  const { id } = await workspace.publish();
  await workspace.waitForDelivery({ event_id: id, state: 'succeeded' });

  expect(receiver.requests).toHaveLength(2001);
  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'failed' })).toHaveLength(2000),
  );
  await succeeded(api.delete(`${workspace.path}/endpoints/${endpoint.id}`));
  await receiver.close();
});
