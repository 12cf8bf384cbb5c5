import { HookjetClient, WebhookVerifier } from '@hookjet/client';
import { sharedHookjet, startReceiver } from '../support';
import { startLossyProxy } from '../support/lossy-proxy';

const hookjet = sharedHookjet();
const client = new HookjetClient({ url: hookjet.url, key: hookjet.operatorKey });
const url = 'http://127.0.0.1:9/';

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

test('a change whose answer is lost is made once, and its answer still comes', async () => {
  const workspace = await hookjet.api.createWorkspace();
  const lossy = await startLossyProxy(hookjet.url, ['reset']);
  const path = { ws: workspace.id };
  const created = await new HookjetClient({
    url: lossy.url,
    key: hookjet.operatorKey,
  }).request('POST /v1/workspaces/{ws}/endpoints', { path, body: { url } });

  expect(lossy.requests).toHaveLength(2);
  expect(created.secret).toMatch(/^whsec_/);
  const endpoints = await all(client.list('GET /v1/workspaces/{ws}/endpoints', { path }));
  expect(endpoints).toMatchObject([{ id: created.id }]);
});

test('the routes that take events can be called like any other', async () => {
  const workspace = await hookjet.api.createWorkspace();
  const event = JSON.stringify(workspace.event());
  const rows = [{ key: workspace.id, inserted_at: new Date().toISOString(), event }];
  const answers = [
    await client.request('POST /v1/events', { body: Buffer.from(event) }),
    await client.request('POST /v1/events/batch', { body: { events: [workspace.event()] } }),
    await client.request('POST /v1/events/outbox', { body: { rows } }),
  ];
  const stored = { duplicate: false };
  expect(answers).toMatchObject([stored, { results: [stored] }, { results: [stored] }]);
});

test("an event with an idempotency_key is one event, under an id of the profile's", async () => {
  const event = (await hookjet.api.createWorkspace()).event({ idempotency_key: 'order-17' });
  const { id } = await client.publish(event);
  expect(id).toMatch(/^evt_/);
  expect(await client.publishBatch([event])).toEqual([{ id, duplicate: true }]);
});

test('a list is read to its end, and ids stay the text that they were', async () => {
  const { id: ws } = await hookjet.api.createWorkspace();
  const ids = ['007', '1e3', '9007199254740993', 'a/b?c#d', 'é%20'];
  for (const user of ids) {
    await client.request('PUT /v1/workspaces/{ws}/users/{user}', {
      path: { ws, user },
      body: { name: user },
    });
  }
  const users = client.list('GET /v1/workspaces/{ws}/users', { path: { ws }, query: { limit: 2 } });
  expect((await all(users)).map(({ id }) => id).sort()).toEqual(ids);
});

test('a call can act for a user, and be refused when its version is stale', async () => {
  const workspace = await hookjet.api.createWorkspace();
  const user = await workspace.createUser();
  const { body, etag, status } = await client.response('POST /v1/workspaces/{ws}/endpoints', {
    path: { ws: workspace.id },
    body: { url },
    onBehalfOf: user,
  });
  expect([status, body.scope, body.user_id]).toEqual([201, 'user', user]);

  const path = { ws: workspace.id, id: body.id };
  await client.request('PATCH /v1/workspaces/{ws}/endpoints/{id}', {
    path,
    body: { name: 'New' },
    ifMatch: etag,
  });
  const remove = 'DELETE /v1/workspaces/{ws}/endpoints/{id}';
  await expect(client.request(remove, { path, ifMatch: etag })).rejects.toMatchObject({
    status: 412,
    code: 'PRECONDITION_FAILED',
  });
  expect(await client.request(remove, { path })).toBeUndefined();
});

test.each(['hmac', 'ed25519'])(
  'a receiver verifies a delivery with either %s key of a rotation',
  async (signature) => {
    const receiver = await startReceiver();
    const workspace = await hookjet.api.createWorkspace();
    const before = await workspace.createEndpoint({ url: receiver.url, signature });
    const after = await client.request('POST /v1/workspaces/{ws}/endpoints/{id}/rotate-secret', {
      path: { ws: workspace.id, id: before.id },
    });
    const { id } = await client.publish(workspace.event({ data: { text: 'é' } }));

    const [{ body, headers }] = await receiver.waitFor(1);
    for (const keys of [before, after]) {
      const verifier = new WebhookVerifier({ secret: keys.secret ?? keys.public_key });
      expect(verifier.verify(body, headers)).toMatchObject({ id, data: { text: 'é' } });
    }
  },
);
