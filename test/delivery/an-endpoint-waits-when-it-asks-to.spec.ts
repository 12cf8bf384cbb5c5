import { eventIds, sharedHookjet, startReceiver, succeeded, until } from '../support';

const { api } = sharedHookjet();
const asking = (seconds) => ({ status: 429, headers: { 'Retry-After': String(seconds) } });

/** An endpoint whose first delivery has been refused with the first of `reply`. */
async function refused(reply, fields = {}, profile = undefined) {
  const receiver = await startReceiver({ reply });
  const workspace = await api.createWorkspace({ profile });
  const endpoint = await workspace.createEndpoint({ url: receiver.url, ...fields });
  await workspace.publish();
  const first = await workspace.waitForDelivery({}, (each) => each.response_status !== null);
  return { receiver, workspace, first, path: `${workspace.path}/endpoints/${endpoint.id}` };
}

/** Publishes, and waits until another endpoint of the workspace has had it all. */
async function publishPast(workspace, count) {
  const other = await startReceiver();
  await workspace.createEndpoint({ url: other.url });
  const ids = await workspace.publishMany(count);
  await other.waitFor(count);
  return ids;
}

test.concurrent(
  'the others wait for the time asked, up to the cap, and spend nothing',
  async () => {
    const profile = { retry_after: { max: '4s' }, concurrency: 1 };
    const { receiver, workspace } = await refused([asking(3600), 200], {}, profile);
    const ids = await workspace.publishMany(40);
    const [first, ...rest] = await receiver.waitFor(42);
    expect(rest[0].at - first.at).toBeGreaterThanOrEqual(4000);
    expect(eventIds(rest).filter((id) => ids.includes(id))).toEqual(ids);
    await until(async () => (await workspace.deliveries({ state: 'succeeded' })).length === 41);
    const counts = (await workspace.deliveries()).map((each) => each.attempt_count);
    expect(counts).toEqual([...Array(40).fill(1), 2]);
  },
);

test.concurrent(
  'a due retry waits too, and so does the rest when the receiver asks again',
  async () => {
    const profile = { retry: { delays: ['1s', '1s', '1s'], jitter: 0 } };
    const receiver = await startReceiver({ reply: 'hang' });
    const workspace = await api.createWorkspace({ profile });
    await workspace.createEndpoint({ url: receiver.url });
    await workspace.publishMany(5);
    await receiver.waitFor(5);
    receiver.replyWith([asking(2), asking(2), 200]);
    await workspace.publish();
    await workspace.waitForDelivery({}, (each) => each.response_status !== null);
    receiver.release(500);
    const [asked, askedAgain, next] = (await receiver.waitFor(13)).slice(5);
    expect(askedAgain.at - asked.at).toBeGreaterThanOrEqual(2000);
    expect(next.at - askedAgain.at).toBeGreaterThanOrEqual(2000);
  },
);

test.concurrent('a new URL is not held to the wait that the old one asked for', async () => {
  const { receiver, workspace, path } = await refused(asking(3600));
  const ids = await publishPast(workspace, 30);
  const moved = await startReceiver();
  await succeeded(api.patch(path, { url: moved.url }));
  expect(eventIds(await moved.waitFor(30)).sort()).toEqual(ids.sort());
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent('the log says what the others wait for, and until when', async () => {
  const { workspace, first } = await refused(asking(3600));
  const { id } = await workspace.publish();
  const held = await workspace.waitForDelivery({ event_id: id }, (each) => each.waiting_for);
  expect(held).toMatchObject({
    state: 'pending',
    waiting_for: 'retry_after',
    next_attempt_at: first.next_attempt_at,
  });
});

test.concurrent('turning the endpoint off cancels what waits', async () => {
  const { receiver, workspace, path } = await refused(asking(3600));
  await publishPast(workspace, 3);
  await succeeded(api.patch(path, { status: 'disabled' }));
  await until(async () => (await workspace.deliveries({ state: 'cancelled' })).length === 4);
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent.each([false, true])(
  'a test and a manual retry go at once, and the retry ends the wait (ordered: %s)',
  async (ordered) => {
    const { receiver, workspace, first, path } = await refused([asking(3600), 200], { ordered });
    await publishPast(workspace, 3);
    expect(await succeeded(api.post(`${path}/test`))).toMatchObject({ succeeded: true });
    expect(receiver.requests).toHaveLength(2);
    await succeeded(api.post(`${workspace.path}/deliveries/${first.id}/retry`));
    expect(eventIds(await receiver.waitFor(6))[2]).toBe(first.event_id);
  },
);

test.concurrent('the others go on where the profile names no such status', async () => {
  const profile = { retry_after: { endpoint_statuses: [] } };
  const { receiver, workspace } = await refused([asking(3600), 200], {}, profile);
  const { id } = await workspace.publish();
  expect(eventIds(await receiver.waitFor(2))[1]).toBe(id);
});
