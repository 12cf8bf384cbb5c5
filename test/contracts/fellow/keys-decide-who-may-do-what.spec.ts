import { succeeded } from '../support';
import { setUp, statusAndMessage, type Webhooks } from './customer';

const NEEDS_SUPER_ADMIN = [403, 'Creating a workspace webhook requires super admin privileges'];

/** The statuses of reading, changing and deleting. */
const statuses = async (client: Webhooks, { id }) => [
  (await client.get(id)).status,
  (await client.update(id, { description: 'Changed' })).status,
  (await client.delete(id)).status,
];

test.concurrent("a regular key reaches only its own user's webhooks", async () => {
  const { add, join, valid } = await setUp();
  const { webhooks } = await join();
  const [own, others, shared] = [
    await add({}, webhooks),
    await add(),
    await add({ scope: 'workspace' }),
  ];

  const refused = await webhooks.create({ ...valid, scope: 'workspace' });
  expect(statusAndMessage(refused)).toEqual(NEEDS_SUPER_ADMIN);
  expect(await webhooks.ids()).toEqual([own.id]);
  expect(await statuses(webhooks, others)).toEqual([404, 404, 404]);
  expect(await statuses(webhooks, shared)).toEqual([404, 404, 404]);
  expect((await webhooks.get(shared.id)).text).toBe((await webhooks.get('absent')).text);
  expect(await statuses(webhooks, own)).toEqual([200, 200, 200]);
});

test.concurrent(
  "a super admin reads every webhook, and writes their own and the workspace's",
  async () => {
    const { add, join, webhooks } = await setUp();
    const own = await add();
    const members = await add({}, (await join()).webhooks);
    const shared = await add({ scope: 'workspace' }, (await join({ admin: true })).webhooks);

    const { data } = (await webhooks.list()).body.webhooks;
    expect(data.map(({ id, scope }) => [id, scope])).toEqual([
      [own.id, 'user'],
      [members.id, 'user'],
      [shared.id, 'workspace'],
    ]);
    expect(await statuses(webhooks, members)).toEqual([200, 404, 404]);
    expect(await statuses(webhooks, own)).toEqual([200, 200, 200]);
    expect(await statuses(webhooks, shared)).toEqual([200, 200, 200]);
  },
);

test.concurrent('super admin access belongs to the key, and ends at its workspace', async () => {
  const { add, admin, workspace, withKey } = await setUp();
  const [own, shared] = [await add(), await add({ scope: 'workspace' })];

  const regular = withKey((await workspace.createKey({ user_id: admin.id, admin: false })).token);
  expect(await regular.ids()).toEqual([own.id]);

  const { webhooks: stranger } = await setUp();
  expect(await stranger.ids()).toEqual([]);
  expect(await statuses(stranger, shared)).toEqual([404, 404, 404]);
});

test.concurrent('X-On-Behalf-Of acts as that user, without super admin access', async () => {
  const { add, admin, join, valid, withKey } = await setUp();
  const other = await join({ admin: true, email: 'other@example.test' });
  const acting = withKey(admin.token, { 'X-On-Behalf-Of': 'Other@example.test' });
  const [theirs, shared] = [await add({}, acting), await add({ scope: 'workspace' })];

  const refused = await acting.create({ ...valid, scope: 'workspace' });
  expect(statusAndMessage(refused)).toEqual(NEEDS_SUPER_ADMIN);
  expect(await acting.ids()).toEqual([theirs.id]);
  expect(await statuses(acting, shared)).toEqual([404, 404, 404]);
  expect(await statuses(other.webhooks, theirs)).toEqual([200, 200, 200]);

  const { token } = await join();
  expect((await withKey(token, { 'X-On-Behalf-Of': admin.id }).list()).status).toBe(403);
});

describe('a workspace webhook follows the key that created it', () => {
  async function setUpWebhook() {
    const account = await setUp();
    const { workspace, add, join, publish } = account;
    const creator = await join({ admin: true });
    const webhook = await add({ scope: 'workspace' }, creator.webhooks);
    const expectNextDelivery = async (state: string) => {
      const { id } = await publish();
      const settled = (delivery) => ['succeeded', 'cancelled'].includes(delivery.state);
      expect((await workspace.waitForDelivery({ event_id: id }, settled)).state).toBe(state);
    };
    const paths = {
      key: `${workspace.path}/keys/${creator.keyId}`,
      owner: `${workspace.path}/users/${creator.id}`,
    };
    return { ...account, creator, webhook, paths, expectNextDelivery };
  }

  it.concurrent.each([
    ['key', 'active', 'PATCH'],
    ['key', 'admin', 'PATCH'],
    ['owner', 'active', 'PUT'],
  ])('and stops while the %s is not %s', async (thing, field, method) => {
    const { workspace, receiver, paths, expectNextDelivery } = await setUpWebhook();
    await succeeded(workspace.api.request(method, paths[thing], { [field]: false }));
    await expectNextDelivery('cancelled');
    await succeeded(workspace.api.request(method, paths[thing], { [field]: true }));
    await expectNextDelivery('succeeded');
    expect(receiver.requests).toHaveLength(1);
  });

  it.concurrent('and its waiting retries end when that key is deactivated', async () => {
    const { workspace, creator, receiver, paths, publish } = await setUpWebhook();
    receiver.replyWith(500);
    await publish();
    await workspace.waitForDelivery({ state: 'failed' });
    await succeeded(workspace.api.patch(paths.key, { active: false }));

    await workspace.waitForDelivery({ state: 'cancelled' });
    expect((await creator.webhooks.list()).status).toBe(401);
  });

  it.concurrent('and can only be deleted once that key is, whatever replaces it', async () => {
    const { workspace, creator, webhook, paths, withKey, expectNextDelivery } =
      await setUpWebhook();
    await succeeded(workspace.api.delete(paths.key));
    const { token } = await workspace.createKey({ user_id: creator.id, admin: true });

    await expectNextDelivery('cancelled');
    expect(await statuses(withKey(token), webhook)).toEqual([200, 403, 200]);
  });
});

test.concurrent(
  'with workspace webhooks off, writing one is 503, and deleting stays possible',
  async () => {
    const { add, workspace, webhooks, valid } = await setUp();
    const shared = await add({ scope: 'workspace' });
    await succeeded(workspace.api.put(workspace.path, { workspace_scope_enabled: false }));

    expect(statusAndMessage(await webhooks.create({ ...valid, scope: 'workspace' }))).toEqual([
      503,
      'Workspace webhooks are not enabled for this workspace',
    ]);
    expect(await statuses(webhooks, shared)).toEqual([200, 503, 200]);
    expect(await statuses(webhooks, await add())).toEqual([200, 200, 200]);
  },
);

test.concurrent('for a workspace without the feature, every route is 503', async () => {
  const { add, workspace, webhooks, valid } = await setUp();
  const own = await add();
  const off = { webhooks_enabled: false, webhooks_disabled_reason: 'not_included' };
  await succeeded(workspace.api.put(workspace.path, off));

  expect((await webhooks.create(valid)).status).toBe(503);
  expect((await webhooks.list()).status).toBe(503);
  expect(await statuses(webhooks, own)).toEqual([503, 503, 503]);
  await succeeded(workspace.api.put(workspace.path, { webhooks_enabled: true }));
  expect(await statuses(webhooks, own)).toEqual([200, 200, 200]);
});

test.concurrent('with webhooks off, writing is 502 and nothing is sent', async () => {
  const { add, workspace, webhooks, valid, publish, receiver } = await setUp();
  const own = await add();
  await succeeded(workspace.api.put(workspace.path, { webhooks_enabled: false }));

  await publish();
  await workspace.waitForDelivery({ state: 'cancelled' });
  expect(receiver.requests).toEqual([]);
  expect(statusAndMessage(await webhooks.create(valid))).toEqual([
    502,
    'Webhooks are switched off for this account',
  ]);
  expect(await statuses(webhooks, own)).toEqual([200, 502, 200]);
});
