import { createAuthority, sharedHookjet, succeeded, type Workspace } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
const MASK = '********';
const url = 'https://hooks.test/first-token';

const logOf = (workspace: Workspace, filters = {}) =>
  api.list(`${workspace.path}/audit-log`, filters);
const changesIn = ({ changes }) =>
  Object.fromEntries(changes.map(({ field, from, to }) => [field, [from, to]]));

test("an endpoint's changes have old and new values, and no secret", async () => {
  const workspace = await api.createWorkspace();
  const headers = { Kept: 'kept-token', Replaced: 'old-token', Removed: 'gone-token' };
  const { id } = await workspace.createEndpoint({ url, name: 'Ledger', headers, rate_limit: 5 });
  const oauth = {
    token_url: 'https://auth.test/path-token',
    client_id: 'app',
    client_secret: 'oauth-token',
  };
  await succeeded(
    api.patch(`${workspace.path}/endpoints/${id}`, {
      url: 'https://hooks.test/second-token',
      name: 'Ledger',
      rate_limit: 0.5,
      event_types: ['invoice.*'],
      headers: { Kept: MASK, Replaced: 'new-token', Added: 'added-token' },
      oauth,
      tls: { ca: (await createAuthority()).cert },
    }),
  );

  const [updated, created] = await logOf(workspace, { target_id: id });
  expect(changesIn(updated)).toEqual({
    'url.path': [MASK, MASK],
    rate_limit: [5, 0.5],
    event_types: [[], ['invoice.*']],
    'headers.Replaced': [MASK, MASK],
    'headers.Removed': [MASK, null],
    'headers.Added': [null, MASK],
    'oauth.token_url': [null, 'https://auth.test'],
    'oauth.client_id': [null, 'app'],
    'oauth.client_secret': [null, MASK],
    'tls.ca': [null, MASK],
  });
  expect(changesIn(created)).toMatchObject({
    url: [null, 'https://hooks.test'],
    rate_limit: [null, 5],
  });
  expect(JSON.stringify([updated, created])).not.toMatch(/-token|BEGIN/);
});

test('users, keys and the workspace have theirs, and a repeat of any change writes nothing', async () => {
  const workspace = await api.createWorkspace({ name: 'Acme' });
  const bob = await workspace.createMember({ name: 'Bob' });
  const endpoint = `${workspace.path}/endpoints/${(await workspace.createEndpoint({ url })).id}`;
  const secret = `whsec_${Buffer.alloc(24, 7).toString('base64')}`;
  const changeAll = async () => {
    await succeeded(api.put(workspace.path, { name: 'Acme', rate_limit: 2 }));
    await succeeded(api.put(`${workspace.path}/users/${bob.id}`, { name: 'Bob', active: false }));
    await succeeded(api.patch(`${workspace.path}/keys/${bob.keyId}`, { read_only: true }));
    await succeeded(api.patch(endpoint, { url, suspended: true, headers: { A: 'b' } }));
    await succeeded(api.post(`${endpoint}/rotate-secret`, { secret }));
    return logOf(workspace);
  };

  const entries = await changeAll();
  expect(entries.slice(0, 5).map((entry) => [entry.action, changesIn(entry)])).toEqual([
    ['endpoint.secret_rotated', {}],
    ['endpoint.updated', { suspended: [false, true], 'headers.A': [null, MASK] }],
    ['key.updated', { read_only: [false, true] }],
    ['user.updated', { active: [true, false] }],
    ['workspace.updated', { rate_limit: [null, 2] }],
  ]);
  expect(await changeAll()).toEqual(entries);

  await succeeded(api.post(`${endpoint}/rotate-secret`, { secret, overlap: '0s' }));
  expect((await logOf(workspace))[0].action).toBe('endpoint.secret_revoked');
  const { stdout } = await hookjet.run(['audit', workspace.id, '--target', bob.id, '--limit', '1']);
  expect(stdout).toMatch(/operator +- +user.updated +Bob +active: yes → no/);
});

test("a change on a member's behalf is the admin's or the operator's, on a provider's routes too", async () => {
  const workspace = await api.createWorkspace({ profile: 'fellow' });
  const ada = await workspace.createMember({ name: 'Ada', admin: true });
  const bob = await workspace.createMember({ name: 'Bob' });
  const fields = {
    url,
    user_id: bob.id,
    event_types: ['ai_note.generated'],
    skip_verification: true,
  };
  const { id } = await workspace.createEndpoint(fields);
  const path = `${workspace.path}/endpoints/${id}`;
  const forBob = { headers: { 'x-on-behalf-of': bob.id } };
  await succeeded(bob.api.patch(path, { description: 'a' }));
  await succeeded(api.patch(path, { description: 'b' }, forBob));
  await succeeded(ada.api.patch(path, { description: 'c' }, forBob));
  await succeeded(ada.api.delete(`/compat/fellow/api/v1/webhook/${id}`, forBob));

  const entries = await logOf(workspace, { target_id: id });
  expect(
    entries.map(({ by, on_behalf_of, key }) => [by?.name, on_behalf_of?.name, key?.id]),
  ).toEqual([
    ['Ada', 'Bob', ada.keyId],
    ['Ada', 'Bob', ada.keyId],
    [undefined, 'Bob', undefined],
    ['Bob', undefined, bob.keyId],
    [undefined, undefined, undefined],
  ]);
});

test('names follow a renaming, outlive a deletion, and are not taken over with an id', async () => {
  const workspace = await api.createWorkspace();
  const user = `${workspace.path}/users/u1`;
  await workspace.createUser({ id: 'u1', name: 'Maiden Name', email: 'private@example.test' });
  const { token } = await workspace.createKey({ id: 'k1', user_id: 'u1', name: 'Deploys' });
  await succeeded(api.as(token).post(`${workspace.path}/endpoints`, { url, name: 'Mine' }));
  const creation = async () => (await logOf(workspace, { action: 'endpoint.created' }))[0];
  const named = (deleted: boolean) => ({
    by: { type: 'user', id: 'u1', name: 'Ada', deleted },
    key: { type: 'key', id: 'k1', name: 'Deploys', deleted },
    target: { type: 'endpoint', name: 'Mine', deleted },
  });

  await succeeded(api.patch(user, { name: 'Ada' }));
  expect(await creation()).toMatchObject(named(false));
  expect(JSON.stringify(await logOf(workspace))).toMatch(/Maiden.*private@/);

  await succeeded(api.delete(user));
  await workspace.createUser({ id: 'u1', name: 'Namesake' });
  await workspace.createKey({ id: 'k1', user_id: 'u1', name: 'Other' });
  const entries = await logOf(workspace);
  expect(await creation()).toMatchObject(named(true));
  expect(entries[0]).toMatchObject({ user: { name: 'Namesake', deleted: false } });
  expect(JSON.stringify(entries)).not.toMatch(/Maiden|private@/);
});
