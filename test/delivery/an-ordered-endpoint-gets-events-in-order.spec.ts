import { eventIds, sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();

it.concurrent('a failing event holds back the rest until it succeeds or is given up', async () => {
  let failures = 0;
  const receiver = await startReceiver({
    reply: (request) => {
      const { n } = request.json().data;
      return n === 20 || (n === 3 && failures++ < 2) ? 500 : { delay: n % 3 };
    },
  });
  const workspace = await api.createWorkspace({
    profile: { retry: { delays: ['200ms', '200ms'] } },
  });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const ids = await workspace.publishMany(300);

  await receiver.waitFor(304);
  const thrice = (id: string, n: number) => (n === 3 || n === 20 ? [id, id, id] : [id]);
  expect(eventIds(receiver.requests)).toEqual(ids.flatMap(thrice));
  expect(await workspace.waitForDelivery({ state: 'dead' })).toMatchObject({
    event_id: ids[20],
    attempt_count: 3,
  });
  await receiver.close();
});

it.concurrent('a manual retry of the head lets the rest go, still in order', async () => {
  const receiver = await startReceiver({ reply: [500, 200] });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const ids = await workspace.publishMany(5);
  const head = await workspace.waitForDelivery({ state: 'failed' });
  const last = await workspace.waitForDelivery({ event_id: ids[4] });
  expect(last).toMatchObject({ state: 'pending', waiting_for: 'order' });

  await succeeded(api.post(`${workspace.path}/deliveries/${head.id}/retry`));
  expect(eventIds(await receiver.waitFor(6))).toEqual([ids[0], ...ids]);
  await receiver.close();
});

// A restored head is like one that failed before order was turned on.
it.concurrent.each([true, false])(
  'and goes at once after `ordered` is set to %s',
  async (ordered) => {
    const receiver = await startReceiver({ reply: [500, 200] });
    const workspace = await api.createWorkspace({ profile: { retry: { delays: ['100s'] } } });
    const endpoint = await workspace.createEndpoint({ url: receiver.url, ordered: !ordered });
    await workspace.publish();
    const head = await workspace.waitForDelivery({ state: 'failed' });
    await succeeded(api.patch(`${workspace.path}/endpoints/${endpoint.id}`, { ordered }));
    const next = await workspace.publish();
    await workspace.waitForDelivery({
      event_id: next.id,
      state: ordered ? 'pending' : 'succeeded',
    });

    await succeeded(api.post(`${workspace.path}/deliveries/${head.id}/retry`));
    const rest = ordered ? [head.event_id, next.id] : [next.id, head.event_id];
    expect(eventIds(await receiver.waitFor(3))).toEqual([head.event_id, ...rest]);
    await receiver.close();
  },
);

it.concurrent('and also if nothing has been read from the queue since', async () => {
  const receiver = await startReceiver({ reply: [500, 200] });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['100s'] } } });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish();
  const head = await workspace.waitForDelivery({ state: 'failed' });
  await succeeded(api.patch(`${workspace.path}/endpoints/${endpoint.id}`, { ordered: true }));

  await succeeded(api.post(`${workspace.path}/deliveries/${head.id}/retry`));
  const next = await workspace.publish();
  expect(eventIds(await receiver.waitFor(3))).toEqual([head.event_id, head.event_id, next.id]);
  await receiver.close();
});

it.concurrent('order holds from when it is turned on until it is turned off', async () => {
  const receiver = await startReceiver({
    reply: (request) => (request.json().data.fails ? 500 : 200),
  });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  const order = (ordered: boolean) =>
    succeeded(api.patch(`${workspace.path}/endpoints/${endpoint.id}`, { ordered }));
  const failing = async () => {
    const { id } = await workspace.publish({ data: { fails: true } });
    await workspace.waitForDelivery({ event_id: id, state: 'failed' });
    return id;
  };

  await order(true);
  const head = await failing();
  const held = await workspace.publish();
  await workspace.waitForDelivery({ event_id: held.id }, (each) => each.waiting_for === 'order');
  expect(eventIds(receiver.requests)).toEqual([head]);

  await order(false);
  await workspace.waitForDelivery({ event_id: held.id, state: 'succeeded' });
  expect(eventIds(receiver.requests)).toEqual([head, held.id]);
  await receiver.close();
});

it.concurrent('a recovery of more than one batch arrives in order', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const fields = { url: receiver.url, ordered: true, status: 'disabled' };
  const path = `${workspace.path}/endpoints/${(await workspace.createEndpoint(fields)).id}`;
  const since = new Date().toISOString();
  const ids = await workspace.publishMany(520);
  await workspace.waitForDelivery({ event_id: ids[519], state: 'cancelled' });
  await succeeded(api.patch(path, { status: 'active' }));

  await succeeded(api.post(`${path}/recover`, { since }));
  expect(eventIds(await receiver.waitFor(520))).toEqual(ids);
  await receiver.close();
});
