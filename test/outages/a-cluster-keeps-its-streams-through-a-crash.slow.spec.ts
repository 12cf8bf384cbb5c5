import {
  Bookmarks,
  FactLog,
  Histories,
  HistoryReach,
  StateStore,
  StreamTrimmer,
} from '@hookjet/broker';
import { startNats, until } from '../support';
import { connectBroker } from '../support/broker';

const FACTS = 'HOOKJET_FACTS_0';

let nats, broker, faults;

async function startCluster(nodes) {
  nats = await startNats({ nodes });
  ({ broker, faults } = await connectBroker(nats));
}

afterEach(async () => {
  await broker.onApplicationShutdown();
  await nats.close();
});

const append = () => new FactLog(broker).append({ kind: 'updates', deliveries: [], endpoints: [] });

// A restarted server replays recent purges.
test('removing old history and one piece of state takes nothing else along', async () => {
  await startCluster(3);
  const lease = { epoch: 1, valid: () => true, signal: broker.closed };
  const state = new StateStore(broker, faults);
  const table = state.table('runs', 0, lease);
  await Promise.all([table.put('kept', { n: 1 }), table.put('removed', { n: 2 })]);
  await table.delete('removed');

  for (let count = 0; count < 100; count++) await append();
  const logged = new Map([[FACTS, { sequence: 70, time: Infinity }]]);
  const history = await new Histories(broker, new Bookmarks(state, faults)).facts(0, logged);
  await new StreamTrimmer(broker, new HistoryReach(broker, state)).expire(
    history,
    Infinity,
    Infinity,
  );
  // A server replays only what later writes show to have been committed.
  for (let count = 0; count < 5; count++) {
    await Promise.all([append(), table.put('later', { n: 3 })]);
  }

  await nats.kill();
  await nats.start();
  expect(Object.fromEntries(await table.load())).toEqual({ kept: { n: 1 }, later: { n: 3 } });
  expect(await until(() => broker.stateOf(FACTS))).toMatchObject({ first_seq: 71, messages: 35 });
});

test('a copy that is behind is not believed while its stream has no leader', async () => {
  // Of five servers, the three that are left still answer requests.
  await startCluster(5);
  const { cluster } = await broker.manager.streams.info(FACTS);
  const [leader, behind, other] = [cluster.leader, ...cluster.replicas.map(({ name }) => name)].map(
    (name) => nats.nodeNamed(name),
  );
  await behind.kill();
  await until(append);
  await Promise.all([leader.kill(), other.kill()]);
  await behind.start();

  const stale = await until(() => broker.manager.streams.info(FACTS));
  expect(stale.state.messages).toBe(0);
  await expect(broker.stateOf(FACTS)).rejects.toThrow('has no leader');
});
