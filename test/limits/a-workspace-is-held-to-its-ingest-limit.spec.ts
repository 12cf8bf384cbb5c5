import { status } from '@grpc/grpc-js';
import { HookjetClient } from '@hookjet/client';
import {
  eventIds,
  type Json,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
  type Workspace,
} from '../support';
import { connectProducers, eventAsMessage, type Transport } from '../support/producers';

const hookjet = sharedHookjet();
const { api } = hookjet;

const numbered = (ws: Workspace, count: number, fields?: (n: number) => object): Json[] =>
  Array.from({ length: count }, (_, n) => ws.event({ data: { n }, ...fields?.(n) }));
const publish = (events: Json[], headers = {}) =>
  api.post('/v1/events/batch', { events }, { headers });
const outcomesOf = ({ body }: Json): string[] =>
  body.results.map(({ error, duplicate }) => error?.code ?? (duplicate ? 'duplicate' : 'stored'));
const times = (count: number, outcome: string): string[] => Array(count).fill(outcome);

test('the operator sets and removes limits, and a change that omits them keeps them', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 5, rate_limit: 7 });
  expect((await api.put(ws.path, { name: 'Acme' })).body).toMatchObject({
    ingest_limit: 5,
    rate_limit: 7,
  });
  for (const field of ['ingest_limit', 'rate_limit']) {
    for (const value of [0, field === 'rate_limit' ? -1.5 : 1.5, '5', 1_000_001]) {
      const { status, body } = await api.patch(ws.path, { [field]: value });
      expect([status, body.errors[0].location]).toEqual([422, field]);
    }
  }
  const admin = await ws.createMember({ admin: true });
  expect((await admin.api.patch(ws.path, { ingest_limit: null })).status).toBe(403);

  expect(outcomesOf(await publish(numbered(ws, 100)))).toContain('RATE_LIMITED');
  await succeeded(api.patch(ws.path, { ingest_limit: null }));
  expect(outcomesOf(await publish(numbered(ws, 100)))).toEqual(times(100, 'stored'));
});

test("a batch gets ten seconds' worth in from the front, and bad events and neighbours use none of it", async () => {
  const [ws, neighbour] = [
    await api.createWorkspace({ ingest_limit: 1 }),
    await api.createWorkspace(),
  ];
  const bad = numbered(ws, 20, () => ({ data: 7 }));
  const answer = await publish([...bad, ...numbered(ws, 13), ...numbered(neighbour, 20)]);
  expect([answer.status, answer.headers['retry-after']]).toEqual([202, '1']);
  expect(outcomesOf(answer)).toEqual([
    ...times(20, 'VALIDATION_ERROR'),
    ...times(10, 'stored'),
    ...times(3, 'RATE_LIMITED'),
    ...times(20, 'stored'),
  ]);
  expect(answer.body.results[30].error).toEqual({
    code: 'RATE_LIMITED',
    detail: expect.stringContaining(ws.id),
    retry_after: 1,
  });
});

test('each transport refuses in its own way, and says how long to wait', async () => {
  const producers = await connectProducers(hookjet, hookjet.natsProducerUrl);
  const ws = await api.createWorkspace({ ingest_limit: 1 });
  const refusal = (transport: Transport): Promise<Json> =>
    until(async () => {
      await publish(numbered(ws, 11));
      const answer = await producers.publish(transport, ws.event());
      return answer.error && answer;
    });
  const error = { code: 'RATE_LIMITED' };
  expect(await refusal('rest')).toMatchObject({ error, status: 429, retryAfter: '1' });
  expect(await refusal('grpc')).toMatchObject({
    error,
    status: status.RESOURCE_EXHAUSTED,
    retryAfter: '1',
  });
  expect(await refusal('nats')).toMatchObject({ error: { ...error, retry_after: 1 } });
  await producers.close();
});

test('a stream gets a refusal for each event past the limit, and stays open', async () => {
  const producers = await connectProducers(hookjet, hookjet.natsProducerUrl);
  const [ws, neighbour] = [
    await api.createWorkspace({ ingest_limit: 1 }),
    await api.createWorkspace(),
  ];
  const stream = producers.stream();
  for (const event of [...numbered(ws, 200), neighbour.event()])
    stream.write(eventAsMessage(event));
  const results: Json[] = await stream.end().toArray();
  expect(results.slice(0, 10).filter(({ error }) => error)).toEqual([]);
  expect(results.find(({ error }) => error).error).toMatchObject({
    code: 'RATE_LIMITED',
    retry_after: 1,
  });
  expect(results[200].id).toEqual(expect.any(String));
  await producers.close();
});

test('a repeat uses up nothing', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 1 });
  const first = numbered(ws, 5, (n) => ({ id: `event-${n}` }));
  await publish(first);
  for (let round = 0; round < 3; round++)
    expect(outcomesOf(await publish(first))).toEqual(times(5, 'duplicate'));
  expect(outcomesOf(await publish([...first, ...numbered(ws, 5)]))).toEqual([
    ...times(5, 'duplicate'),
    ...times(5, 'stored'),
  ]);
});

test('a batch that is sent again under its Idempotency-Key gets further, and stores nothing twice', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 10 });
  const [events, key] = [numbered(ws, 103), { 'idempotency-key': uniqueName() }];
  const first = await publish(events, key);
  expect(outcomesOf(first)).toEqual([...times(100, 'stored'), ...times(3, 'RATE_LIMITED')]);
  const last = await until(async () => {
    const answer = await publish(events, key);
    return !outcomesOf(answer).includes('RATE_LIMITED') && answer;
  });
  const idsOf = ({ body }: Json): string[] => body.results.slice(0, 100).map(({ id }) => id);
  expect(idsOf(last)).toEqual(idsOf(first));
});

describe('a producer that waits its turn loses nothing and keeps its order', () => {
  const producers: Record<string, (events: Json[]) => Promise<string[]>> = {
    async 'the client'(events) {
      const client = new HookjetClient({ url: hookjet.url, key: hookjet.operatorKey });
      const results = await client.publishBatch(events);
      return results.flatMap((result) => ('error' in result ? [] : result.id));
    },
    async 'hookjet publish'(events) {
      const input = events.map((event) => JSON.stringify(event)).join('\n');
      const { stdout } = await hookjet.run(['publish', '-', '--json'], { input });
      return stdout
        .trim()
        .split('\n')
        .flatMap((line) => JSON.parse(line).id ?? []);
    },
  };
  test.concurrent.each(Object.keys(producers))('%s', async (name) => {
    const ws = await api.createWorkspace({ ingest_limit: 3 });
    const receiver = await startReceiver();
    await ws.createEndpoint({ url: receiver.url, ordered: true });
    const ids = await producers[name](numbered(ws, 35));
    expect(ids).toHaveLength(35);
    expect(eventIds(await receiver.waitFor(35))).toEqual(ids);
  });
});
