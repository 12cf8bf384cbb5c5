import { setTimeout as sleep } from 'node:timers/promises';
import {
  busiestSecond,
  eventIds,
  eventually,
  sharedHookjet,
  startReceiver,
  succeeded,
} from '../support';

const { api } = sharedHookjet();

it.concurrent('40 events at 10 a second all arrive, paced, with one attempt each', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, rate_limit: 10 });

  const ids = await workspace.publishMany(40);

  await receiver.waitFor(40);

  await eventually(async () => {
    const log = await workspace.deliveries();
    expect(log.map((each) => [each.state, each.attempt_count])).toEqual(
      ids.map(() => ['succeeded', 1]),
    );
  });
  expect(eventIds(receiver.requests).sort()).toEqual(ids.sort());
  expect(busiestSecond(receiver.requests)).toBeLessThanOrEqual(10);
  await receiver.close();
});

it.concurrent('the log says that a delivery waits for the rate limit', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const { id } = await workspace.createEndpoint({ url: receiver.url, rate_limit: 1 });
  await workspace.publishMany(60);
  const waiting = await workspace.waitForDelivery({ state: 'pending' });
  expect(waiting).toMatchObject({ waiting_for: 'rate_limit', attempt_count: 0 });
  await succeeded(api.delete(`${workspace.path}/endpoints/${id}`));
});

it.concurrent.each([800, 1500])('a request that leaves %d ms late counts from then', async (ms) => {
  let issuedAt;
  const issuer = await startReceiver({
    reply: async () => {
      await sleep(ms);
      issuedAt = Date.now();
      return { body: '{"access_token":"token","token_type":"Bearer","expires_in":3600}' };
    },
  });
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const oauth = { token_url: issuer.url, client_id: 'client', client_secret: 'secret' };
  await workspace.createEndpoint({ url: receiver.url, rate_limit: 1, ordered: true, oauth });

  await workspace.publishMany(2);
  const [, second] = await receiver.waitFor(2);
  expect(second.at - issuedAt).toBeGreaterThanOrEqual(1000);
});

it.concurrent(
  "a workspace's rate limit holds over all its endpoints, and each gets its turn",
  async () => {
    const receiver = await startReceiver();
    const workspace = await api.createWorkspace({ rate_limit: 20 });
    for (const path of ['a', 'b', 'c'])
      await workspace.createEndpoint({ url: `${receiver.origin}/${path}` });
    await workspace.publishMany(20);

    const requests = await receiver.waitFor(60);
    expect(busiestSecond(requests)).toBeLessThanOrEqual(20);
    expect(new Set(requests.slice(0, 20).map(({ target }) => target)).size).toBe(3);
  },
);
