import { eventIds, sharedHookjet, startReceiver, until } from '../support';
import { annOrBob, bobs, erase, erasedIn, eventsOf, logged, suspend } from './jobs';

const { api } = sharedHookjet();

test.concurrent('in a suspension, however many are erased', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace({ suspended: true });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const ids = await workspace.publishMany(260, annOrBob);
  await logged(workspace, 260, 'pending');
  await erase(workspace, { recipient: 'ann' });
  await workspace.publish({ id: 'later', recipients: [{ user_id: 'ann' }] });

  await suspend(workspace, false);
  await logged(workspace, 131, 'succeeded');
  expect(eventIds(receiver.requests)).toEqual([...bobs(ids), 'later']);
  await logged(workspace, 130, 'cancelled');
});

test.concurrent('at the head of an ordered endpoint, which then goes on at once', async () => {
  const receiver = await startReceiver({ reply: [500, 200] });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  await workspace.publishMany(4, annOrBob);
  await workspace.waitForDelivery({ state: 'failed' });

  await erase(workspace, { recipient: 'ann' });
  await logged(workspace, 2, 'succeeded');
  expect(eventIds(receiver.requests)).toEqual(['e0', 'e1', 'e3']);
});

test.concurrent('when its open attempt fails, whose reply is not kept either', async () => {
  let answer: () => void;
  const answered = new Promise<void>((resolve) => (answer = resolve));
  const receiver = await startReceiver({
    reply: () => answered.then(() => ({ status: 500, body: 'an echo' })),
  });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1s'] } } });
  await workspace.createEndpoint({ url: receiver.url });
  const [gone] = await workspace.publishMany(2);
  await receiver.waitFor(2);
  await erase(workspace, { event_ids: [gone] });
  answer();

  await logged(workspace, 1, 'dead');
  expect(await workspace.waitForDelivery({ event_id: gone })).toMatchObject({
    state: 'cancelled',
    attempts: [{ response_status: 500, response_excerpt: null }],
  });
  expect(eventIds(receiver.requests).filter((id) => id === gone)).toHaveLength(1);
});

describe('with a collapse window', () => {
  async function setUp(collapse_window: string) {
    const receiver = await startReceiver();
    const event_types = [{ name: 'thing.happened', description: 'It did.', collapse_window }];
    const workspace = await api.createWorkspace({ profile: { event_types } });
    for (const id of ['ann', 'bob']) {
      await workspace.createUser({ id });
      await workspace.createEndpoint({
        url: `${receiver.origin}/${id}`,
        scope: 'user',
        user_id: id,
      });
    }
    return { receiver, workspace };
  }
  const event = (id: string, collapse_key: string, user_id: string, data?: object) => ({
    id,
    collapse_key,
    recipients: [{ user_id, data }],
  });

  test.concurrent('the rest of the window goes as if it had never come', async () => {
    const { receiver, workspace } = await setUp('5s');
    const events = [
      ...[event('a1', 'a', 'ann', { own: 1 }), event('a2', 'a', 'bob')],
      ...[event('b1', 'b', 'bob'), event('b2', 'b', 'ann')],
      event('c1', 'c', 'ann'),
    ];
    await workspace.publishMany(5, (n) => events[n]);
    await erase(workspace, { recipient: 'ann' });

    await until(async () => (await eventsOf(workspace)).every(({ outcome }) => outcome !== 'held'));
    await logged(workspace, 2, 'succeeded');
    const received = receiver.requests.map((each) => each.target + ' ' + each.json().id);
    expect(received.sort()).toEqual(['/bob a2', '/bob b1']);
    expect(await erasedIn(workspace)).toEqual(['a1', 'b2', 'c1']);
  });

  test.concurrent('a later event is erased too if it carried additions from this one', async () => {
    const { workspace } = await setUp('1s');
    const events = [
      ...[event('a1', 'a', 'ann', { own: 1 }), event('a2', 'a', 'bob')],
      ...[event('b1', 'b', 'ann'), event('b2', 'b', 'bob', { own: 2 })],
    ];
    await workspace.publishMany(4, (n) => events[n]);
    await logged(workspace, 4, 'succeeded');
    const selection = { event_ids: ['a1', 'b1'] };

    const dryRun = await api.post(`${workspace.path}/erasures`, { ...selection, dry_run: true });
    expect([dryRun.body.total, (await erase(workspace, selection)).done]).toEqual([3, 3]);
    expect(await erasedIn(workspace)).toEqual(['a1', 'a2', 'b1']);
  });
});
