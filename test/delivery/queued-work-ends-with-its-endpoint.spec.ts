import { decodeQueued } from '@hookjet/records';
import {
  connectToNats,
  eventIds,
  eventually,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

/** An endpoint with one attempt open, three retries an hour away and 30 first attempts queued. */
async function endpointWithWorkQueued() {
  const receiver = await startReceiver({ reply: [500, 500, 500, 'hang'] });
  const profile = { concurrency: 1, timeout: '2m', retry: { delays: ['1h'] } };
  const workspace = await api.createWorkspace({ profile });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publishMany(34);
  await receiver.waitFor(4);
  const [{ uid, workspace_uid }] = await hookjet.query(
    'select uid, workspace_uid from endpoints where id = $1',
    [endpoint.id],
  );
  const partitions = await hookjet.metric('hookjet_partitions');
  const queued = async () => {
    const connection = await connectToNats(hookjet.natsUrl);
    const { streams } = await connection.jetstreamManager();
    const query = { seq: 1, next_by_subj: `hookjet.queue.*.*.${uid}` };
    const next = () =>
      streams.getMessage(`HOOKJET_QUEUE_${workspace_uid % partitions}`, query).catch((error) => {
        if (!/no message found/.test(error.message)) throw error;
      });
    let deliveries = 0;
    for (let found = await next(); found; found = await next()) {
      deliveries += decodeQueued(Buffer.from(found.data)).deliveries.length;
      query.seq = found.seq + 1;
    }
    await connection.close();
    return deliveries;
  };
  await until(async () => (await queued()) >= 33);
  return { receiver, workspace, queued, path: `${workspace.path}/endpoints/${endpoint.id}` };
}

it.concurrent('deleting it drains the queue without a request', async () => {
  const { receiver, queued, path } = await endpointWithWorkQueued();
  await succeeded(api.delete(path));
  receiver.release(500);

  await until(async () => (await queued()) === 0);
  expect(receiver.requests).toHaveLength(4);
  await receiver.close();
});

it.concurrent('disabling it cancels the queue, and a delivery can be sent again', async () => {
  const { receiver, workspace, queued, path } = await endpointWithWorkQueued();
  await succeeded(api.patch(path, { status: 'disabled' }));
  receiver.replyWith(200);
  receiver.release(500);

  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'cancelled' })).toHaveLength(34),
  );
  await until(async () => (await queued()) === 0);
  expect(receiver.requests).toHaveLength(4);

  await succeeded(api.patch(path, { status: 'active' }));
  const [cancelled] = await workspace.deliveries();
  await succeeded(api.post(`${workspace.path}/deliveries/${cancelled.id}/redeliver`));
  expect(eventIds(await receiver.waitFor(5)).slice(4)).toEqual([cancelled.event_id]);
  await receiver.close();
});

it.concurrent('turning it off and straight on again releases no backlog', async () => {
  const { receiver, workspace, path } = await endpointWithWorkQueued();
  await succeeded(api.patch(path, { status: 'disabled' }));
  await succeeded(api.patch(path, { status: 'active' }));
  receiver.replyWith(200);
  receiver.release(500);

  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'cancelled' })).toHaveLength(34),
  );
  const { id } = await workspace.publish();
  expect(eventIds(await receiver.waitFor(5)).slice(4)).toEqual([id]);
  await receiver.close();
});
