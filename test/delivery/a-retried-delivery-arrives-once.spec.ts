import {
  eventIds,
  eventually,
  type ReplyScript,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

async function setUp(reply: ReplyScript, profile: object = {}, fields: object = {}) {
  const ws = await api.createWorkspace({ profile: { retry: { delays: ['1h'] }, ...profile } });
  const receiver = await startReceiver({ reply });
  const endpoint = await ws.createEndpoint({ url: receiver.url, ...fields });
  const change = (to: object) => succeeded(api.patch(`${ws.path}/endpoints/${endpoint.id}`, to));
  const retry = (id: string, body?: object) => api.post(`${ws.path}/deliveries/${id}/retry`, body);
  /** Sends one more event, which a copy that was left behind would come before. */
  const sentUntilNext = async () => {
    const { id } = await ws.publish();
    await ws.waitForDelivery({ event_id: id, state: 'succeeded' });
    return eventIds(receiver.requests).filter((each) => each !== id);
  };
  return { ws, receiver, change, retry, sentUntilNext };
}

describe.each([false, true])('ordered: %s', (ordered) => {
  test.concurrent('when two people retry it at once', async () => {
    const { ws, receiver, retry, sentUntilNext } = await setUp([500, 'hang', 200], {}, { ordered });
    const event = await ws.publish();
    const { id } = await ws.waitForDelivery({ state: 'failed' });
    await Promise.all([retry(id), retry(id)]);
    await receiver.waitFor(2);
    receiver.release(200);
    await ws.waitForDelivery({ state: 'succeeded' });
    expect(await sentUntilNext()).toEqual([event.id, event.id]);
  });

  test.concurrent.each([200, 500])('when its open attempt then gets %i', async (status) => {
    const { ws, receiver, retry, sentUntilNext } = await setUp(['hang', 200], {}, { ordered });
    const event = await ws.publish();
    const { id } = await ws.waitForDelivery({ state: 'delivering' });
    await succeeded(retry(id));
    receiver.release(status);
    await ws.waitForDelivery({ state: 'succeeded' });
    expect(await sentUntilNext()).toEqual(status === 200 ? [event.id] : [event.id, event.id]);
  });

  test.concurrent('at once, though the endpoint is paused', async () => {
    const pausing = { pause_after: { failures: 1, probe_interval: '1h' } };
    const { ws, receiver, retry } = await setUp([500, 200], pausing, { ordered });
    await ws.publish();
    const { id } = await ws.waitForDelivery({}, (each) => each.waiting_for === 'pause');
    await succeeded(retry(id));
    await ws.waitForDelivery({ state: 'succeeded' });
    expect(receiver.requests).toHaveLength(2);
  });

  test.concurrent('though the time of the retry that it replaced comes', async () => {
    const retrying = {
      retry: { delays: ['2s'], jitter: 0, repeat_last: true, give_up_after: '1h' },
    };
    const { ws, receiver, retry, sentUntilNext } = await setUp(500, retrying, { ordered });
    await ws.publish();
    const { id } = await ws.waitForDelivery({ state: 'failed' });
    const failures = receiver.requests.length;
    receiver.replyWith(200);
    const pastDue = Date.now() + 2500;
    await retry(id);
    await ws.waitForDelivery({ state: 'succeeded' });
    await until(() => Date.now() > pastDue);
    expect(await sentUntilNext()).toHaveLength(failures + 1);
  });
});

test.concurrent('when it was waiting out a back-off for its first attempt', async () => {
  const asksToWait = { status: 429, headers: { 'retry-after': '3600' } };
  const { ws, retry, sentUntilNext } = await setUp([asksToWait, 200]);
  const first = await ws.publish();
  await ws.waitForDelivery({ state: 'failed' });
  const second = await ws.publish();
  const { id } = await ws.waitForDelivery({ state: 'pending' });
  await succeeded(retry(id));
  await ws.waitForDelivery({ state: 'succeeded' });
  expect(await sentUntilNext()).toEqual([first.id, second.id]);
});

test.concurrent('when it waits unread behind the head of an ordered queue', async () => {
  // This profile sends a retry even after a success, so a copy would show.
  const profile = { manual_retry: { after_success: true } };
  const { ws, receiver, change, retry, sentUntilNext } = await setUp(500, profile);
  const failed = async () => (await ws.deliveries({ state: 'failed' })).length;
  await ws.publish();
  const head = await ws.waitForDelivery({ state: 'failed' });
  const last = await ws.publish();
  await until(async () => (await failed()) === 2);
  const behind = await ws.waitForDelivery({ event_id: last.id });
  await change({ ordered: true });

  receiver.replyWith(200);
  await succeeded(retry(behind.id));
  await succeeded(retry(head.id));
  expect(await sentUntilNext()).toEqual([head.event_id, last.id, head.event_id, last.id]);
});

test.concurrent('`if_missing` refuses what has arrived, or is on its way', async () => {
  const profile = { retry: { delays: [] }, manual_retry: { after_success: true } };
  const { ws, receiver, retry } = await setUp([500, 'hang'], profile);
  await ws.publish();
  const { id } = await ws.waitForDelivery({ state: 'dead' });
  const codeOf = async (of: string) => (await retry(of, { if_missing: true })).body.code;
  const copy = await succeeded(api.post(`${ws.path}/deliveries/${id}/redeliver`));
  await receiver.waitFor(2);
  expect(await codeOf(id)).toBe('REDELIVERY_IN_PROGRESS');

  receiver.release(200);
  await eventually(async () => expect(await codeOf(id)).toBe('DELIVERY_MADE_GOOD'));
  expect(await codeOf(copy.id)).toBe('DELIVERY_NOT_REPLAYABLE');
  const command = ['deliveries', 'retry', ws.id, id, '--if-missing'];
  expect((await hookjet.run(command)).stderr).toContain('DELIVERY_MADE_GOOD');
  expect(receiver.requests).toHaveLength(2);
});
