import { type Api, sharedHookjet, succeeded, uniqueName } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

const doneWith = async ({ id }: { id: string }) =>
  (await api.list('/v1/audit-log', { key_id: id })).reverse();

test('it has what a key did in any workspace and in the installation, after the key has gone', async () => {
  const key = await api.createOperator('admin');
  const as: Api = key.api;
  const profile = await as.createProfile({});
  const ws = await as.createWorkspace({ profile });
  const source = uniqueName('source');
  for (const workspaces of [null, null, [ws.id]])
    await succeeded(as.put(`/v1/sources/${source}`, { subject: `${source}.>`, workspaces }));
  await succeeded(as.delete(`/v1/sources/${source}`));
  const producer = await as.createProducerKey({ name: 'Billing' });
  await succeeded(as.delete(`/v1/producer-keys/${producer.id}`));
  const job = await succeeded(as.post('/v1/withdrawals', { reference: uniqueName() }));
  const short = await as.createWorkspace();
  await succeeded(as.delete(short.path));
  await succeeded(as.delete(`/v1/operator-keys/${key.id}`));

  const entries = await doneWith(key);
  expect(entries.map(({ action, workspace, target_id }) => [action, workspace, target_id])).toEqual(
    [
      ['profile.created', null, profile],
      ['workspace.created', ws.id, ws.id],
      ['source.created', null, source],
      ['source.updated', null, source],
      ['source.deleted', null, source],
      ['producer_key.created', null, producer.id],
      ['producer_key.deleted', null, producer.id],
      ['withdrawal.requested', null, job.id],
      ['workspace.deleted', null, short.id],
      ['operator_key.deleted', null, key.id],
    ],
  );
  for (const entry of entries) {
    expect(entry.key).toEqual({ type: 'operator_key', id: key.id, name: key.name, deleted: true });
    expect(entry.actor).toEqual({ type: 'operator', user_id: null, key_id: key.id });
  }
  expect(entries[3].changes).toEqual([{ field: 'workspaces', from: null, to: [ws.id] }]);
  expect(entries[5].target).toMatchObject({ name: 'Billing', deleted: true });
  expect(await api.list('/v1/audit-log', { workspace: ws.id })).toEqual([entries[1]]);
  expect(await api.list('/v1/audit-log', { workspace: short.id })).toEqual([]);

  const { stdout } = await hookjet.run(['audit', '--key', key.id]);
  expect(stdout).toMatch(new RegExp(`${ws.id} .*${key.name} .*workspace.created`));
});

test("a customer is not told which of the provider's keys it was", async () => {
  const key = await api.createOperator('provisioner');
  const ws = await key.api.createWorkspace();
  const admin = await ws.createMember({ admin: true });
  const { text, body } = await admin.api.get(`${ws.path}/audit-log`);
  expect(body.data.map(({ actor }) => actor.type)).toEqual(['operator', 'operator', 'operator']);
  expect(text).not.toMatch(new RegExp(`${key.id}|${key.name}`));
  expect((await api.get(`${ws.path}/audit-log`)).text).toContain(key.name);
});

test('the terminal makes, lists and deletes operator keys, and prints a sign-in link', async () => {
  const made = await hookjet.run(['operator-keys', 'create', 'CI', '--role', 'viewer', '--json']);
  const { id, token } = JSON.parse(made.stdout);
  const env = { HOOKJET_KEY: token };
  const listed = await hookjet.run(['operator-keys', 'list', '--limit', '1000'], { env });
  expect(listed.stdout).toMatch(new RegExp(`${id} +CI +viewer`));
  expect((await hookjet.run(['console'], { env })).stdout).toMatch(
    /^http\S+\/console\/#sign-in=\S+\n$/,
  );
  const refused = await hookjet.run(['operator-keys', 'delete', id], { env });
  expect(refused.stderr).toContain('needs the role admin, and this key has viewer');
  expect((await hookjet.run(['operator-keys', 'delete', id])).code).toBe(0);
});
