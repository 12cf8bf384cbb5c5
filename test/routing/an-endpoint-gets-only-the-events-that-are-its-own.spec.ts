import { sharedHookjet, startReceiver, succeeded, until, type Receiver } from '../support';

const { api } = sharedHookjet();

let receiver: Receiver;
beforeEach(async () => (receiver = await startReceiver()));
afterEach(() => receiver.close());

const dataAt = (target: string) =>
  receiver.requests
    .filter((request) => request.target === target)
    .map((request) => request.json().data);

test("a user endpoint never gets another user's event or additions", async () => {
  const ws = await api.createWorkspace();
  const [ann, bob] = [await ws.createMember({ id: 'ann' }), await ws.createMember({ id: 'bob' })];
  for (const member of [ann, bob]) {
    await succeeded(
      member.api.post(`${ws.path}/endpoints`, { url: `${receiver.origin}/${member.id}` }),
    );
  }
  await ws.createEndpoint({ url: `${receiver.origin}/all` });

  await ws.publish({ data: { n: 1 } });
  await ws.publish({ data: { n: 2 }, recipients: [{ user_id: 'ann', data: { ann: true } }] });
  const last = await ws.publish({
    data: { n: 3 },
    recipients: [
      { user_id: 'ann', data: { ann: true } },
      { user_id: 'bob', data: { bob: true } },
    ],
    workspace_data: { all: true },
  });
  await until(
    async () => (await ws.deliveries({ event_id: last.id, state: 'succeeded' })).length === 3,
  );
  expect(await ws.deliveries()).toHaveLength(6);
  await receiver.waitFor(6);

  const sorted = (target: string) => dataAt(target).sort((a, b) => a.n - b.n);
  expect(sorted('/ann')).toEqual([
    { n: 2, ann: true },
    { n: 3, ann: true },
  ]);
  expect(sorted('/bob')).toEqual([{ n: 3, bob: true }]);
  expect(sorted('/all')).toEqual([{ n: 1 }, { n: 2 }, { n: 3, all: true }]);

  expect(await bob.api.list(`${ws.path}/deliveries`)).toHaveLength(1);
  const [anns] = await ann.api.list(`${ws.path}/deliveries`);
  expect((await bob.api.get(`${ws.path}/deliveries/${anns.id}`)).status).toBe(404);
});

test('an event published after creation is delivered, and one published before is not', async () => {
  const ws = await api.createWorkspace();
  const rounds = [0, 1, 2, 3, 4, 5, 6, 7];
  for (const n of rounds) {
    await ws.createEndpoint({ url: `${receiver.origin}/${n}` });
    await ws.publish({ id: `event-${n}`, data: { n } });
  }
  const expected = (rounds.length * (rounds.length + 1)) / 2;
  await until(async () => (await ws.deliveries({ event_id: 'event-7' })).length === rounds.length);
  expect(await ws.deliveries()).toHaveLength(expected);
  await receiver.waitFor(expected);
  for (const round of rounds) {
    expect(
      dataAt(`/${round}`)
        .map(({ n }) => n)
        .sort(),
    ).toEqual(rounds.slice(round));
  }
});

test('an event that came while it was off is not sent when it is turned on', async () => {
  const ws = await api.createWorkspace();
  const path = `${ws.path}/endpoints/${(await ws.createEndpoint({ url: receiver.url })).id}`;
  const off = await succeeded(api.patch(path, { status: 'disabled' }));
  expect(off.disabled_reason).toBe('manual');
  const missed = await ws.publish({ data: { n: 1 } });
  await succeeded(api.patch(path, { status: 'active' }));
  await ws.publish({ data: { n: 2 } });

  const { id } = await ws.waitForDelivery({ state: 'succeeded' });
  await ws.waitForDelivery({ event_id: missed.id, state: 'cancelled' });
  expect(dataAt('/hook')).toEqual([{ n: 2 }]);
  expect((await api.get(path)).body.latest_delivery).toMatchObject({ id, response_status: 200 });
});
