import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import {
  type Api,
  type Json,
  type Receiver,
  type Stack,
  startReceiver,
  startStack,
  succeeded,
  uniqueName,
  Workspace,
} from '../support';
import { tablesHolding } from '../support/dump';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';

const newSecret = () => `whsec_${randomBytes(24).toString('base64')}`;
const tokens = { scoped: uniqueName(), deleted: uniqueName(), anns: uniqueName() };
const [inPath, inQuery] = [uniqueName('path'), uniqueName('query')];
const secrets = [newSecret()];

let stack: Stack;
let api: Api;
let ws: Workspace;
let receiver: Receiver;
let file: Json;
let producer: { token: string };

beforeAll(async () => {
  const { main } = await buildFirstRelease();
  [stack, receiver] = await Promise.all([startStack({ HOOKJET_PARTITIONS: '1' }), startReceiver()]);
  const old = await stack.startApp('up', {}, { main });
  const path = '/v1/workspaces/acme';
  file = {
    id: 'acme',
    users: [
      { id: 'boss', admin: true },
      { id: 'ann', admin: true },
    ],
    keys: [
      { id: 'scoped', user_id: 'boss', token: tokens.scoped, scopes: ['read'] },
      { id: 'deleted', user_id: 'boss', token: tokens.deleted },
      { user_id: 'ann', token: tokens.anns },
    ],
    endpoints: [
      { id: 'kept', url: receiver.url, secret: secrets[0], user_id: 'ann' },
      { id: 'path', url: `${receiver.origin}/${inPath}`, secret: newSecret() },
      { id: 'query', url: `${receiver.origin}?${inQuery}`, secret: newSecret() },
    ],
  };
  await succeeded(old.api.post('/v1/import', { workspaces: [file] }));
  secrets.push((await succeeded(old.api.post(`${path}/endpoints/kept/rotate-secret`))).secret);
  await succeeded(old.api.put(`${path}/users/bob`, { name: 'Bob' }));
  const key = await succeeded(old.api.post(`${path}/keys`, { user_id: 'boss', admin: true }));
  const forBob = { headers: { 'x-on-behalf-of': 'bob' } };
  await succeeded(old.api.as(key.token).post(`${path}/endpoints`, { url: receiver.url }, forBob));
  await succeeded(old.api.delete(`${path}/keys/${key.id}`));
  for (const thing of ['keys/deleted', 'users/ann', 'endpoints/path', 'endpoints/query']) {
    await succeeded(old.api.delete(`${path}/${thing}`));
  }
  const gone = await old.api.createWorkspace({ id: 'gone' });
  producer = await old.api.createProducerKey({ workspaces: ['gone', 'acme'] });
  await succeeded(old.api.delete(gone.path));
  await old.stop();

  ({ api } = await stack.startApp('up'));
  ws = new Workspace(api, 'acme');
}, BUILD_TIMEOUT_MS);

afterAll(() => stack.close());

test("its audit log loses the URLs' tokens", async () => {
  const entries = await api.list(`${ws.path}/audit-log`);
  expect(entries.flatMap(({ details }) => details.url ?? [])).toEqual(
    Array(4).fill(receiver.origin),
  );
  expect(await tablesHolding(stack, inPath, inQuery)).toEqual([]);
});

test('its audit log gains names, and credits an admin who acted for a member', async () => {
  expect(await api.list(`${ws.path}/audit-log`, { action: 'endpoint.created' })).toMatchObject([
    { by: { id: 'boss' }, on_behalf_of: { name: 'Bob' }, key: { deleted: true }, changes: [] },
  ]);
});

test('its producer key is no longer bound to a workspace that was deleted', async () => {
  const namesake = await api.createWorkspace({ id: 'gone' });
  expect((await api.as(producer.token).post('/v1/events', namesake.event())).status).toBe(404);
  expect(await api.list('/v1/producer-keys')).toMatchObject([{ workspaces: ['acme'] }]);
});

test('a secret in its overlap signs on, through another rotation', async () => {
  secrets.push((await succeeded(api.post(`${ws.path}/endpoints/kept/rotate-secret`))).secret);
  await ws.publish({ data: { n: 1 } });
  const [{ text, headers }] = await receiver.waitFor(1);
  for (const secret of secrets) {
    expect(new Webhook(secret).verify(text, headers)).toMatchObject({ data: { n: 1 } });
  }
});

test('its import can be repeated, and revives nothing', async () => {
  expect(await succeeded(api.post('/v1/import', { workspaces: [file] }))).toMatchObject({
    users: { created: 0, existing: 1, deleted: 1 },
    keys: { created: 0, existing: 1, deleted: 2 },
    endpoints: { created: 0, existing: 1, deleted: 2 },
  });
  const statuses = await Promise.all(
    Object.values(tokens).map(
      async (token) => (await api.as(token).get(`${ws.path}/endpoints`)).status,
    ),
  );
  expect(statuses).toEqual([200, 401, 401]);
});

test("an endpoint whose creator was deleted is not a namesake's", async () => {
  await ws.createUser({ id: 'ann' });
  expect(await ws.endpoint('kept')).toMatchObject({ user_id: null, creator_left: 'deleted' });
});
