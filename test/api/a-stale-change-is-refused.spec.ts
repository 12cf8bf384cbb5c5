import { sharedHookjet, startReceiver } from '../support';

const { api } = sharedHookjet();
const ifMatch = (tag: string) => ({ headers: { 'if-match': tag } });

async function newEndpoint() {
  const [ws, receiver] = [await api.createWorkspace(), await startReceiver()];
  const { body, headers } = await api.post(`${ws.path}/endpoints`, { url: receiver.url });
  return { ws, path: `${ws.path}/endpoints/${body.id}`, tag: headers.etag };
}

test('of two changes to one version of an endpoint, one is made', async () => {
  const { path, tag } = await newEndpoint();
  const answers = await Promise.all(
    ['X-A', 'X-B', 'X-C'].map((name) =>
      api.patch(path, { headers: { [name]: '1' } }, ifMatch(tag)),
    ),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 412, 412]);
  const saved = answers.find(({ status }) => status === 200);
  const now = await api.get(path);
  expect([now.body.headers, now.headers.etag]).toEqual([saved.body.headers, saved.headers.etag]);

  for (const stale of [
    await api.delete(path, ifMatch(tag)),
    await api.post(`${path}/rotate-secret`, undefined, ifMatch(tag)),
  ]) {
    expect([stale.status, stale.body.code]).toEqual([412, 'PRECONDITION_FAILED']);
  }
  const rotated = await api.post(`${path}/rotate-secret`, undefined, ifMatch(now.headers.etag));
  expect((await api.delete(path, ifMatch(now.headers.etag))).status).toBe(412);
  expect((await api.delete(path, ifMatch(rotated.headers.etag))).status).toBe(204);
});

test("traffic does not change an endpoint's version, and a tag is read however it is written", async () => {
  const { ws, path, tag } = await newEndpoint();
  await ws.publish();
  await ws.waitForDelivery({ state: 'succeeded' });
  let current = (await api.get(path)).headers.etag;
  expect([current, tag]).toEqual([expect.stringMatching(/^".+"$/), current]);

  const forms = [(t) => `W/${t}`, (t) => t.slice(1, -1), (t) => `"other", ${t}`, () => '*'];
  for (const [index, written] of forms.entries()) {
    const answer = await api.patch(path, { name: `n${index}` }, ifMatch(written(current)));
    expect(answer.status).toBe(200);
    current = answer.headers.etag;
  }
});

test('a profile is replaced only from the version that was read', async () => {
  const path = `/v1/profiles/${await api.createProfile({ timeout: '5s' })}`;
  const { etag } = (await api.get(path)).headers;
  const put = (timeout: string, tag: string, to = path) =>
    api.put(to, { extends: 'standard', timeout }, ifMatch(tag));

  const first = await put('6s', etag);
  expect([first.status, (await put('7s', etag)).status]).toEqual([200, 412]);
  const now = await api.get(path);
  expect([now.body.timeout, now.headers.etag]).toEqual(['6s', first.headers.etag]);
  expect((await put('8s', '*', `${path}-absent`)).status).toBe(412);
});
