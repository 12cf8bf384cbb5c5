import { eventually, sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();

async function setUp() {
  const receiver = await startReceiver();
  const event_types = [{ name: 'thing.happened', description: 'It did.', collapse_window: '2s' }];
  const workspace = await api.createWorkspace({ profile: { event_types } });
  await workspace.createEndpoint({ url: `${receiver.origin}/all` });
  const outcomes = (ids: string[]) =>
    Promise.all(
      ids.map(async (id) => (await succeeded(api.get(`${workspace.path}/events/${id}`))).outcome),
    );
  const received = () =>
    receiver.requests.map((each) => [each.target, each.json().id, each.json().data]).sort();
  return { receiver, workspace, outcomes, received };
}

it.concurrent(
  'into the last one, sent to all their recipients with their latest additions',
  async () => {
    const { receiver, workspace, outcomes, received } = await setUp();
    for (const id of ['a', 'b', 'c']) {
      await workspace.createUser({ id });
      await workspace.createEndpoint({
        url: `${receiver.origin}/${id}`,
        scope: 'user',
        user_id: id,
      });
    }
    const to = (user_id: string, own: number) => ({ user_id, data: { own } });
    const events = [
      { collapse_key: 'k', recipients: [to('a', 0), to('b', 0), to('c', 0)] },
      { collapse_key: 'k', recipients: [to('b', 1)], remove_recipients: ['c'] },
      { collapse_key: 'k' },
      { collapse_key: 'other' },
    ];
    const ids = await workspace.publishMany(4, (n) => ({ id: `e${n}`, data: { n }, ...events[n] }));

    await eventually(async () =>
      expect(await outcomes(ids)).toEqual(['collapsed', 'collapsed', 'routed', 'routed']),
    );
    await receiver.waitFor(4);
    expect(received()).toEqual([
      ['/a', 'e2', { n: 2, own: 0 }],
      ['/all', 'e2', { n: 2 }],
      ['/all', 'e3', { n: 3 }],
      ['/b', 'e2', { n: 2, own: 1 }],
    ]);
    await receiver.close();
  },
);

it.concurrent('a retraction drops what is held, and a later event starts afresh', async () => {
  const { receiver, workspace, outcomes, received } = await setUp();
  const ids = await workspace.publishMany(3, (n) => ({
    id: `e${n}`,
    collapse_key: 'k',
    retract: n === 1,
  }));

  await eventually(async () =>
    expect(await outcomes(ids)).toEqual(['retracted', 'retracted', 'routed']),
  );
  await receiver.waitFor(1);
  expect(received()).toEqual([['/all', 'e2', {}]]);
  await receiver.close();
});
