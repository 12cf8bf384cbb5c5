import {
  eventIds,
  eventually,
  startHookjet,
  startReceiver,
  succeeded,
  until,
  type Hookjet,
} from '../support';

let hookjet: Hookjet;

beforeAll(async () => {
  // The cap is far below what each suspension builds up.
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1', HOOKJET_BACKLOG_MAX_BYTES: '2KB' });
});

const partition = async () => (await succeeded(hookjet.api.get('/v1/status'))).broker.partitions[0];

test.each(['endpoint', 'workspace', 'installation'])(
  'while the %s is suspended all waits, and then goes in order with one attempt each',
  async (scope) => {
    const { api } = hookjet;
    const [ordered, plain] = [await startReceiver(), await startReceiver()];
    const workspace = await api.createWorkspace();
    const endpoints = [
      await workspace.createEndpoint({ url: ordered.url, ordered: true }),
      await workspace.createEndpoint({ url: plain.url }),
    ];
    const paths = scope === 'endpoint' ? endpoints.map(({ id }) => `/endpoints/${id}`) : [''];
    const suspend = async (suspended: boolean) => {
      if (scope === 'installation')
        return succeeded(api.post(suspended ? '/v1/suspend' : '/v1/resume'));
      for (const path of paths) await succeeded(api.patch(workspace.path + path, { suspended }));
    };
    await until(async () => (await partition()).queued === 0);

    await suspend(true);
    const ids = await workspace.publishMany(60);
    await until(async () => (await partition()).queued === 120);
    expect([...ordered.requests, ...plain.requests]).toEqual([]);
    await suspend(false);

    expect(eventIds(await ordered.waitFor(60))).toEqual(ids);
    expect(eventIds(await plain.waitFor(60)).sort()).toEqual(ids.sort());
    await eventually(async () =>
      expect(
        (await workspace.deliveries()).map(({ state, attempt_count }) => [state, attempt_count]),
      ).toEqual(Array(120).fill(['succeeded', 1])),
    );
  },
);

test.each([true, false])(
  'a manual retry meanwhile takes the place of the one that waits (ordered: %s)',
  async (ordered) => {
    const receiver = await startReceiver({ reply: ['hang', 200] });
    const workspace = await hookjet.api.createWorkspace({
      profile: { retry: { delays: ['100ms'] } },
    });
    await workspace.createEndpoint({ url: receiver.url, ordered });
    const first = await workspace.publish();
    await receiver.waitFor(1);
    await succeeded(hookjet.api.patch(workspace.path, { suspended: true }));
    receiver.release(500);
    const { id } = await workspace.waitForDelivery({ state: 'failed' });
    const second = await workspace.publish();
    await succeeded(hookjet.api.post(`${workspace.path}/deliveries/${id}/retry`));
    await until(async () => (await partition()).open_packs === 0);

    await succeeded(hookjet.api.patch(workspace.path, { suspended: false }));
    await until(async () => (await partition()).queued === 0);
    const ids = [first.id, first.id, second.id];
    const sent = eventIds(receiver.requests);
    expect(ordered ? sent : sent.sort()).toEqual(ordered ? ids : ids.sort());
    await eventually(async () =>
      expect((await workspace.delivery(id)).attempts.map(({ number }) => number).sort()).toEqual([
        1, 2,
      ]),
    );
  },
);
