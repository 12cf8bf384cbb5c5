import { eventIds, startReceiver, startStack, succeeded, until } from '../support';

test('a process that starts later routes each event as it was accepted, though its profile is gone', async () => {
  const receiver = await startReceiver();
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  await stack.migrate();
  const { api } = await stack.startApp('api');
  const profile = await api.createProfile({ event_types: [{ name: 'thing.happened' }] });
  const ws = await api.createWorkspace({ profile });
  const { id } = await ws.createEndpoint({ url: receiver.url, event_types: ['thing.*'] });
  const entry = `/v1/profiles/${profile}/event-types/thing.happened?force=true`;

  await ws.publish({ id: 'before' });
  await succeeded(api.put(entry, { explicit: true }));
  await ws.publish({ id: 'unnamed' });
  await succeeded(api.patch(`${ws.path}/endpoints/${id}`, { event_types: ['thing.happened'] }));
  await ws.publish({ id: 'named' });
  await succeeded(api.patch(ws.path, { profile: 'standard', force: true }));
  await succeeded(api.delete(`/v1/profiles/${profile}`));
  await ws.publish({ id: 'last' });

  await Promise.all([stack.startApp('fanout'), stack.startApp('delivery')]);
  await ws.waitForDelivery({ event_id: 'last' });
  await until(async () => (await ws.deliveries()).every(({ state }) => state === 'succeeded'));
  expect(eventIds(receiver.requests).sort()).toEqual(['before', 'last', 'named']);
});
