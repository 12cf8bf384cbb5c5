import type { JetStreamManager, NatsConnection } from 'nats';
import { type App, type Stack, startStack, succeeded, until } from '../support';

const upTo = (count: number): number[] => Array.from({ length: count }, (_, n) => n);

let stack: Stack;
let replicas: App[];
let connection: NatsConnection;
let manager: JetStreamManager;

const startApi = (): Promise<App> => stack.startApp('api', {}, { args: ['--no-worker'] });

async function connect(): Promise<void> {
  connection = await stack.nats.connect();
  manager = await connection.jetstreamManager();
}

beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  await stack.migrate();
  replicas = await Promise.all([startApi(), startApi()]);
  await connect();
});
afterAll(() => connection.close());

const publish = async ({ api }: App, events: object[]) =>
  (await succeeded(api.post('/v1/events/batch', { events }))).results;

const repeatsOf = (results: { id: string }[]) => results.map(({ id }) => ({ id, duplicate: true }));

async function keyedEvents(count: number) {
  const workspace = await replicas[0].api.createWorkspace();
  return upTo(count).map((n) => workspace.event({ idempotency_key: `k${n}`, data: { n } }));
}

/** Each replica stores the same events, and both send their next only when both have answered. */
async function expectOneWinnerEach(events: object[], atOnce: number): Promise<void> {
  for (let from = 0; from < events.length; from += atOnce) {
    const batch = events.slice(from, from + atOnce);
    const [one, other] = await Promise.all([
      publish(replicas[0], batch),
      publish(replicas[1], batch.toReversed()).then((results) => results.reverse()),
    ]);
    expect(one.map(({ duplicate }) => duplicate)).not.toContain(undefined);
    expect(other).toEqual(one.map(({ id, duplicate }) => ({ id, duplicate: !duplicate })));
  }
}

it('events with keys share a message, and their repeats store nothing', async () => {
  const events = await keyedEvents(100);
  const stored = async () => (await manager.streams.info('HOOKJET_EVENTS_0')).state.last_seq;
  const before = await stored();
  const first = await publish(replicas[0], events);
  expect(await publish(replicas[1], events)).toEqual(repeatsOf(first));
  expect(await stored()).toBe(before + 1);
});

it('of two replicas that race on the same keys, one stores each, and the other gives its id', async () => {
  await Promise.all(upTo(8).map(async () => expectOneWinnerEach(await keyedEvents(40), 5)));
});

it('of two different events that race on an id, one is a conflict', async () => {
  const workspace = await replicas[0].api.createWorkspace();
  const race = async (id: string) => {
    const answers = await Promise.all(
      replicas.map(({ api }, n) => api.post('/v1/events', workspace.event({ id, data: { n } }))),
    );
    return answers.map(({ status }) => status).sort();
  };
  expect(await Promise.all(upTo(30).map((n) => race(`e${n}`)))).toEqual(Array(30).fill([202, 409]));
});

it('keys are known after their replica and NATS have been killed', async () => {
  const events = await keyedEvents(20);
  const first = await publish(replicas[0], events);
  await Promise.all([replicas[0].kill(), connection.close()]);
  await stack.nats.kill();
  await stack.nats.start();
  await Promise.all([replicas[0].start(), until(() => replicas[1].isReady()), connect()]);
  for (const replica of replicas) expect(await publish(replica, events)).toEqual(repeatsOf(first));
});

it('new keys are exact once the stream of claims has been lost and made anew', async () => {
  const events = await keyedEvents(20);
  await manager.streams.delete('HOOKJET_CLAIMS');
  expect((await stack.run(['migrate'])).code).toBe(0);
  for (const [n, { api }] of replicas.entries())
    await until(async () => (await api.post('/v1/events', events[n])).status === 202);
  await expectOneWinnerEach(events.slice(2), 6);
});
