import { sharedHookjet, startReceiver, succeeded, until, type Workspace } from '../support';
import { tablesHolding } from '../support/dump';

const hookjet = sharedHookjet();
const { api } = hookjet;
const BARE = { extends: 'standard', envelope: { data: null, payload: '{data}' } };

/** An endpoint for the workspace, one in another envelope, and one for each user. */
async function listenAll(ws: Workspace, url: string, users: string[]) {
  await ws.createEndpoint({ url: `${url}/workspace` });
  await ws.createEndpoint({ url: `${url}/other`, profile: await api.createProfile(BARE) });
  for (const id of users) {
    await ws.createUser({ id });
    await ws.createEndpoint({ url: `${url}/${id}`, scope: 'user', user_id: id });
  }
}

async function loggedBodies(ws: Workspace, count: number) {
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === count);
  const all = await Promise.all((await ws.deliveries()).map(({ id }) => ws.delivery(id)));
  return all.map(({ body }) => body).sort();
}

test('an event is stored once, and each delivery shows and resends its own body', async () => {
  const receiver = await startReceiver();
  const ws = await api.createWorkspace();
  await listenAll(ws, receiver.url, ['ann', 'bob']);
  const marker = `marker-${ws.id}`;
  const event = `{"workspace": "${ws.id}", "type": "thing.happened",
    "data": {\r\n "text": "${marker} é\\n",\n "n": 1.0 },
    "workspace_data": {\n"all": true},
    "recipients": [{"user_id": "ann", "data": {"for":\n"ann"}}, {"user_id": "bob"}]}`;
  await succeeded(api.post('/v1/events', Buffer.from(event)));

  const sent = (await receiver.waitFor(4)).map(({ text }) => text).sort();
  expect(new Set(sent).size).toBe(4);
  expect(await loggedBodies(ws, 4)).toEqual(sent);
  expect(await tablesHolding(hookjet, marker)).toEqual(['log_contents']);

  for (const { id } of await ws.deliveries()) {
    await succeeded(api.post(`${ws.path}/deliveries/${id}/redeliver`));
  }
  const again = (await receiver.waitFor(8)).slice(4);
  expect(again.map(({ text }) => text).sort()).toEqual(sent);
});

test('a collapsed event shows the additions that earlier events brought', async () => {
  const receiver = await startReceiver();
  const ws = await api.createWorkspace({
    profile: { event_types: [{ name: 'thing.happened', collapse_window: '500ms' }] },
  });
  await ws.createUser({ id: 'ann' });
  await ws.createEndpoint({ url: receiver.url, scope: 'user', user_id: 'ann' });
  await ws.publishMany(2, (n) => ({
    collapse_key: 'k',
    data: { n },
    recipients: n === 0 ? [{ user_id: 'ann', data: { early: true } }] : [],
  }));

  const [request] = await receiver.waitFor(1);
  expect(request.json().data).toEqual({ n: 1, early: true });
  expect(await loggedBodies(ws, 1)).toEqual([request.text]);
});
