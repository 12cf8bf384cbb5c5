import {
  eventIds,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
} from '../support';

let hookjet: Hookjet;
let ordered: Awaited<ReturnType<typeof stickOrderedEndpoint>>;
let collapsing: Awaited<ReturnType<typeof holdEvents>>;

async function stickOrderedEndpoint() {
  const receiver = await startReceiver({ reply: [200, 200, 500] });
  const profile = { retry: { delays: ['100ms', '100ms', '1h'], jitter: 0 } };
  const workspace = await hookjet.api.createWorkspace({ profile });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const ids = await workspace.publishMany(50);
  const head = await workspace.waitForDelivery(
    { state: 'failed' },
    (each) => each.attempt_count === 3,
  );
  return { receiver, workspace, ids, head };
}

async function holdEvents() {
  const receiver = await startReceiver();
  const event_types = [{ name: 'thing.happened', collapse_window: '6s' }];
  const workspace = await hookjet.api.createWorkspace({ profile: { event_types } });
  await workspace.createEndpoint({ url: receiver.url });
  const ids = await workspace.publishMany(2, (n) => ({
    id: `e${n}`,
    collapse_key: 'k',
    data: { n },
  }));
  const outcomeOf = async (id: string) =>
    (await succeeded(hookjet.api.get(`${workspace.path}/events/${id}`))).outcome;
  const outcomes = () => Promise.all(ids.map(outcomeOf));
  await eventually(async () => expect(await outcomes()).toEqual(['held', 'held']));
  return { receiver, outcomes };
}

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  ordered = await stickOrderedEndpoint();
  collapsing = await holdEvents();
  await hookjet.kill();
  ordered.receiver.replyWith(200);
  await hookjet.start();
});

test("an ordered endpoint keeps its order, and its first delivery's attempts", async () => {
  const { receiver, workspace, ids, head } = ordered;
  ids.push(...(await workspace.publishMany(5)));
  await succeeded(hookjet.api.post(`${workspace.path}/deliveries/${head.id}/retry`));

  await eventually(() => expect([...new Set(eventIds(receiver.requests))]).toEqual(ids));
  const done = await workspace.waitForDelivery({ event_id: head.event_id, state: 'succeeded' });
  expect(done.attempts.map((each: { number: number }) => each.number)).toEqual([1, 2, 3, 4]);
});

test('events in a collapse window still go out as the last one', async () => {
  const { receiver, outcomes } = collapsing;
  await eventually(async () => expect(await outcomes()).toEqual(['collapsed', 'routed']));
  const requests = await receiver.waitFor(1);
  expect(requests.map((each) => [each.json().id, each.json().data])).toEqual([['e1', { n: 1 }]]);
});
