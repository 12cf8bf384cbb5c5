import { eventually, sharedHookjet, startReceiver, until } from '../support';

const { api } = sharedHookjet();

async function pausedEndpoint(probeInterval: string, retry: object = {}) {
  const receiver = await startReceiver({ reply: 500 });
  const workspace = await api.createWorkspace({
    profile: {
      concurrency: 1,
      pause_after: { failures: 5, probe_interval: probeInterval },
      retry: { delays: ['300ms'], repeat_last: true, give_up_after: '1h', ...retry },
    },
  });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publishMany(200);
  await until(async () => (await workspace.endpoint(endpoint.id)).blocked_by === 'paused');
  return { receiver, workspace, endpoint };
}

it.concurrent(
  'the backlog spends no attempts, and a probe that succeeds lets it all go',
  async () => {
    const { receiver, workspace, endpoint } = await pausedEndpoint('1s');
    const probes = (await receiver.waitFor(8)).slice(4);
    for (const [index, probe] of probes.slice(1).entries()) {
      expect(probe.at - probes[index].at).toBeGreaterThanOrEqual(950);
    }
    // Under load, a delivery that has had no attempt reaches the log some seconds late.
    await eventually(async () => {
      const waiting = await workspace.deliveries({ state: 'pending' });
      expect(waiting.length).toBeGreaterThan(150);
      expect(waiting[0]).toMatchObject({ attempt_count: 0, waiting_for: 'pause' });
    });

    receiver.replyWith(200);
    await eventually(async () =>
      expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(200),
    );
    await until(async () => (await workspace.endpoint(endpoint.id)).blocked_by === null);
    await receiver.close();
  },
);

it.concurrent('a new event is a probe', async () => {
  const { receiver, workspace } = await pausedEndpoint('1h');
  receiver.replyWith(200);
  await until(async () => (await workspace.publish()) && receiver.requests.length > 5, {
    interval: 300,
  });
  await until(async () => (await workspace.deliveries({ state: 'succeeded' })).length > 200);
  expect(receiver.requests[5].json().data).toEqual({});
  await receiver.close();
});
