import {
  Bookmarks,
  FactLog,
  Histories,
  HistoryReach,
  StateStore,
  StreamTrimmer,
} from '@hookjet/broker';
import { startNats, type TestNats, until } from '../support';
import { connectBroker } from '../support/broker';

let nats: TestNats;
let broker, histories: Histories, trimmer: StreamTrimmer, reach: HistoryReach;

beforeEach(async () => {
  nats = await startNats();
  const connected = await connectBroker(nats, 2);
  broker = connected.broker;
  const state = new StateStore(broker, connected.faults);
  histories = new Histories(broker, new Bookmarks(state, connected.faults));
  reach = new HistoryReach(broker, state);
  trimmer = new StreamTrimmer(broker, reach);
});
afterEach(async () => {
  await broker.onApplicationShutdown();
  await nats.close();
});

async function append(partition: number, count: number) {
  const record = () => new FactLog(broker).record(partition, Buffer.alloc(1000), broker.closed);
  await Promise.all(Array.from({ length: count }, record));
}
const loggedTo = (sequence: number, time = Infinity) =>
  histories.all(
    new Map([0, 1].map((each) => [broker.namespace.facts(each).name, { sequence, time }])),
  );
const counts = () =>
  Promise.all(
    [0, 1].map(async (each) => (await broker.stateOf(broker.namespace.facts(each).name)).messages),
  );
async function aMomentLater() {
  const now = Date.now();
  await until(() => Date.now() > now + 1, { interval: 1 });
}

test('a partition with newer history keeps it while another has older', async () => {
  await append(1, 80);
  await aMomentLater();
  await append(0, 80);
  // What counts as the same age depends on how old it is.
  jest.spyOn(Date, 'now').mockReturnValue(0);
  await trimmer.free(await loggedTo(80), 40_000).finally(() => jest.restoreAllMocks());
  expect(await counts()).toEqual([80, 41]);

  await reach.noteKeptFor(60_000);
  expect((await reach.read()).missingSeconds).toBeGreaterThan(0);
  await reach.noteKeptFor(0);
  expect((await reach.read()).missingSeconds).toBe(0);
});

test('claims are cut back to a tenth of the limit, and the newest stay', async () => {
  const { name, subject } = broker.namespace.claims;
  await Promise.all(Array.from({ length: 40 }, () => broker.publish(subject, Buffer.alloc(1000))));
  const { bytes } = await broker.stateOf(name);
  expect(await trimmer.freeClaims(10 * bytes)).toBe(false);
  expect(await trimmer.freeClaims(5 * bytes)).toBe(true);
  expect(await broker.stateOf(name)).toMatchObject({ first_seq: 21, last_seq: 40 });
});

test('nothing goes that the log has yet to read, or that came after its cursor was made', async () => {
  const before = Date.now();
  await aMomentLater();
  await Promise.all([append(0, 20), append(1, 20)]);
  expect(await trimmer.free(await loggedTo(15, before), Infinity)).toBe(false);
  await trimmer.free(await loggedTo(15), 1e9);
  expect(await counts()).toEqual([5, 5]);
});
