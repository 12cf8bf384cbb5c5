import { sharedHookjet, startReceiver, succeeded, uniqueName, Workspace } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
const url = 'https://hooks.test/';

test('it is kept as it was given, on an endpoint, a workspace and a profile', async () => {
  const profile = await api.createProfile({ rate_limit: 1.5 });
  const workspace = await api.createWorkspace({ profile, rate_limit: 2.5 });
  const receiver = await startReceiver();
  const { id } = await workspace.createEndpoint({ url: receiver.url, rate_limit: 1 / 3600 });
  const paths = [`/v1/profiles/${profile}`, workspace.path, `${workspace.path}/endpoints/${id}`];
  const stored = await Promise.all(paths.map((path) => succeeded(api.get(path))));
  expect(stored.map(({ rate_limit }) => rate_limit)).toEqual([1.5, 2.5, 1 / 3600]);

  await workspace.publishMany(2);
  await workspace.waitForDelivery({ state: 'succeeded' });
  await workspace.waitForDelivery({}, ({ waiting_for }) => waiting_for === 'rate_limit');
  expect(receiver.requests).toHaveLength(1);
  await succeeded(api.patch(paths[2], { rate_limit: null }));
  await receiver.waitFor(2);
});

test('an import and the terminal take one too', async () => {
  const workspace = new Workspace(api, uniqueName('ws'));
  const endpoints = [{ id: 'a', url, secret: 'whsec_c2hvcnQ=', rate_limit: 0.25 }];
  await succeeded(api.post('/v1/import', { workspaces: [{ id: workspace.id, endpoints }] }));
  expect((await workspace.endpoint('a')).rate_limit).toBe(0.25);

  await hookjet.run(['endpoints', 'update', workspace.id, 'a', '--rate-limit', '1/60']);
  expect((await workspace.endpoint('a')).rate_limit).toBe(1 / 60);
});

test('anything else is refused, with the lowest value', async () => {
  const workspace = await api.createWorkspace();
  for (const rate_limit of [0, -5, 0.00009, '0.5', true, 1e30]) {
    const { status, body } = await api.post(`${workspace.path}/endpoints`, { url, rate_limit });
    expect([status, body.errors]).toEqual([
      422,
      [{ location: 'rate_limit', message: expect.stringContaining('from 0.0001 to 100000') }],
    ]);
  }
});
