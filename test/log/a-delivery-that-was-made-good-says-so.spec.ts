import { type Json, sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();

async function setUp(replies: number[], profile: object = {}) {
  const ws = await api.createWorkspace({ profile: { retry: { delays: [] }, ...profile } });
  const endpoint = await ws.createEndpoint({ url: (await startReceiver({ reply: replies })).url });
  const ended = (id: string, state: string): Promise<Json> =>
    ws.waitForDelivery({ state }, (delivery) => delivery.id === id);
  return {
    ws,
    path: `${ws.path}/endpoints/${endpoint.id}`,
    first: (state: string) => ws.waitForDelivery({ state, endpoint_id: endpoint.id }),
    send: async (how: string, { id }: Json, state: string) =>
      ended((await succeeded(api.post(`${ws.path}/deliveries/${id}/${how}`))).id, state),
    /** Oldest first. */
    madeGoodBy: async (endpoint_id = endpoint.id) =>
      (await ws.deliveries({ endpoint_id })).map(({ made_good_by }) => made_good_by).reverse(),
  };
}

test.concurrent('a redelivery that succeeds makes good the failures before it', async () => {
  const profile = { ids: { integer_deliveries: true } };
  const { ws, first, send, madeGoodBy } = await setUp([500, 500, 200, 500], profile);
  const other = await ws.createEndpoint({ url: 'https://unused.test/', status: 'disabled' });
  await ws.publish();
  const dead = await first('dead');
  const again = await send('redeliver', dead, 'dead');
  expect(await madeGoodBy()).toEqual([null, null]);

  const good = await send('redeliver', again, 'succeeded');
  await send('redeliver', good, 'dead');
  expect(await madeGoodBy()).toEqual([good.id, good.id, null, null]);
  expect(await ws.delivery(dead.id)).toMatchObject({ state: 'dead', made_good_by: good.id });
  expect(await madeGoodBy(other.id)).toEqual([null]);
});

test.concurrent('a recovery makes good what was cancelled', async () => {
  const { ws, path, first, madeGoodBy } = await setUp([200]);
  await succeeded(api.patch(path, { status: 'disabled' }));
  await ws.publish();
  const { created_at: since } = await first('cancelled');
  await succeeded(api.patch(path, { status: 'active' }));
  await succeeded(api.post(`${path}/recover`, { since }));

  const good = await first('succeeded');
  expect(await madeGoodBy()).toEqual([good.id, null]);
});

test.concurrent(
  'one that succeeds on retry has succeeded, and makes good its redelivery',
  async () => {
    const { ws, first, send, madeGoodBy } = await setUp([500, 500, 200]);
    await ws.publish();
    const original = await first('dead');
    await send('redeliver', original, 'dead');
    await send('retry', original, 'succeeded');

    expect(await madeGoodBy()).toEqual([null, original.id]);
  },
);
