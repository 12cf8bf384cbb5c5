import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  eventually,
  sharedHookjet,
  startHookjet,
  startReceiver,
  uniqueName,
  until,
  type Json,
} from '../support';
import { tablesHolding } from '../support/dump';
import { connectProducers } from '../support/producers';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;

const newKey = (key = uniqueName('key')) => ({ headers: { 'idempotency-key': key } });
const refusalOf = ({ status, body }: Json) => [status, body.code];
const REUSED = [409, 'IDEMPOTENCY_KEY_REUSED'];

describe('a management request', () => {
  test('makes one endpoint however often and however quickly it is repeated', async () => {
    const [ws, key] = [await api.createWorkspace(), newKey()];
    const create = (body: unknown) => api.post(`${ws.path}/endpoints`, body, key);
    const answers = await Promise.all([1, 2, 3, 4].map(() => create({ url, name: 'one' })));
    answers.push(await create(`{ "name": "one",\r\n "url": "${url}" }`));

    const [{ body, headers }] = answers;
    for (const answer of answers) {
      expect([answer.status, answer.body, answer.headers.etag]).toEqual([201, body, headers.etag]);
    }
    expect(answers.filter((each) => each.headers['idempotent-replayed'])).toHaveLength(4);
    expect(await api.list(`${ws.path}/endpoints`)).toHaveLength(1);
    expect(await tablesHolding(hookjet, body.secret, key.headers['idempotency-key'])).toEqual([]);

    const other = await api.createWorkspace();
    expect(refusalOf(await create({ url, name: 'two' }))).toEqual(REUSED);
    const elsewhere = await api.post(`${other.path}/endpoints`, { url, name: 'one' }, key);
    expect(refusalOf(elsewhere)).toEqual(REUSED);
  });

  test('rotates, issues, sends and deletes once', async () => {
    const [ws, receiver] = [await api.createWorkspace(), await startReceiver()];
    const user_id = await ws.createUser();
    const path = `${ws.path}/endpoints/${(await ws.createEndpoint({ url: receiver.url })).id}`;
    await ws.publish();
    const delivery = await ws.waitForDelivery({ state: 'succeeded' });
    const twice = async (method: string, to: string, body?: object) => {
      const key = newKey();
      const first = await api.request(method, to, body, key);
      const second = await api.request(method, to, body, key);
      expect([to, first.status < 300]).toEqual([to, true]);
      expect([second.status, second.body]).toEqual([first.status, first.body]);
      return first.body;
    };

    const { secret } = await twice('POST', `${path}/rotate-secret`);
    expect((await api.post(`${path}/secret`)).body.secret).toBe(secret);
    await twice('POST', `${ws.path}/keys`, { user_id });
    await twice('POST', `${ws.path}/portal-links`, { user_id });
    await twice('POST', '/v1/producer-keys', { name: 'billing' });
    await twice('POST', `${path}/test`);
    await twice('POST', `${ws.path}/deliveries/${delivery.id}/redeliver`);
    await eventually(async () =>
      expect(await ws.deliveries({ state: 'succeeded' })).toHaveLength(3),
    );
    expect(receiver.requests).toHaveLength(3);
    await twice('DELETE', path);
    expect((await api.delete(ws.path, newKey())).status).toBe(204);
  });

  test("never gets another caller's answer, and a refusal does not use the key up", async () => {
    const [ws, key] = [await api.createWorkspace(), newKey()];
    const ids = [];
    for (const member of [await ws.createMember(), await ws.createMember()]) {
      const create = (body: object) => member.api.post(`${ws.path}/endpoints`, body, key);
      expect((await create({ url: 'ftp://127.0.0.1/' })).status).toBe(422);
      const { body } = await create({ url });
      expect(body.user_id).toBe(member.id);
      ids.push(body.id);
    }
    expect(new Set(ids).size).toBe(2);
  });

  test.each(['', 'k'.repeat(256)])(
    'is refused under a key of the wrong length (%#)',
    async (key) => {
      for (const path of ['/v1/producer-keys', '/v1/events']) {
        const { body } = await api.post(path, { name: 'x' }, newKey(key));
        expect(body.errors).toEqual([{ location: 'Idempotency-Key', message: expect.any(String) }]);
      }
    },
  );

  test('is not made again when its answer was lost, and the key is free after the window', async () => {
    const own = await startHookjet(
      { HOOKJET_PARTITIONS: '1', TEST_BUGS: 'EndpointPresenter.one' },
      { nodeArgs: ['--require', join(__dirname, '../support/inject-bugs.cjs')] },
    );
    const [ws, key] = [await own.api.createWorkspace(), newKey()];
    const create = () => own.api.post(`${ws.path}/endpoints`, { url }, key);
    const bug = join(own.directory, 'bugs/EndpointPresenter.one');
    mkdirSync(dirname(bug));
    writeFileSync(bug, ws.id);
    expect((await create()).status).toBe(500);
    rmSync(bug);
    expect(refusalOf(await create())).toEqual([409, 'IDEMPOTENT_ANSWER_LOST']);
    expect(await own.api.list(`${ws.path}/endpoints`)).toHaveLength(1);

    await own.query(`update kept_answers set expires_at = expires_at - interval '1 hour'`);
    expect((await create()).status).toBe(201);
  });
});

describe('events', () => {
  test('are stored once, and the repeat gets their ids', async () => {
    const [ws, other, receiver] = [
      await api.createWorkspace(),
      await api.createWorkspace(),
      await startReceiver(),
    ];
    await ws.createEndpoint({ url: receiver.url, ordered: true });
    const [key, batchKey] = [newKey(), newKey()];
    const event = ws.event({ data: { a: 1, b: 2 } });
    expect((await api.post('/v1/events', { ...event, type: 7 }, key)).status).toBe(422);
    const first = await api.post('/v1/events', event, key);
    const again = await api.post('/v1/events', { ...event, data: { b: 2, a: 1 } }, key);
    expect([first.body.duplicate, again.body]).toEqual([false, { ...first.body, duplicate: true }]);
    for (const change of [{ data: {} }, { workspace: other.id }, { id: 'own' }]) {
      expect(refusalOf(await api.post('/v1/events', { ...event, ...change }, key))).toEqual(REUSED);
    }

    const events = [event, event, ws.event({ id: 'own' }), other.event(), { workspace: ws.id }];
    const publish = (list: object[]) => api.post('/v1/events/batch', { events: list }, batchKey);
    const { results } = (await publish(events)).body;
    expect(results.map(({ duplicate }) => duplicate)).toEqual([
      false,
      false,
      false,
      false,
      undefined,
    ]);
    expect((await publish(events)).body.results).toEqual(
      results.map((result) => (result.error ? result : { ...result, duplicate: true })),
    );
    expect(refusalOf(await publish(events.slice(1)))).toEqual(REUSED);

    const last = await ws.publish();
    await until(() => receiver.requests.some((request) => request.json().id === last.id));
    expect(receiver.requests.map((request) => request.json().id)).toEqual(
      [first.body, ...results.slice(0, 3), last].map(({ id }) => id),
    );
  });

  test('take the key by gRPC and NATS too, and each producer has its own', async () => {
    const [ws, producers] = [
      await api.createWorkspace(),
      await connectProducers(hookjet, hookjet.natsProducerUrl),
    ];
    const publish = (transport, { token }) =>
      producers.publish(transport, ws.event(), {
        authorization: `Bearer ${token}`,
        'Idempotency-Key': 'order-17',
      });
    const [one, two] = [await api.createProducerKey(), await api.createProducerKey()];
    const first = await publish('grpc', one);
    expect(await publish('nats', one)).toEqual({ id: first.id, duplicate: true });
    expect((await publish('nats', two)).duplicate).toBe(false);
    await producers.close();
  });
});
