import { Bookmarks, Broker, FactLog, StateStore, StreamTrimmer } from '@hookjet/broker';
import { loadSettings } from '@hookjet/settings';
import { Faults, Log, Metrics, Readiness } from '@hookjet/telemetry';
import { startNats, until } from '../support';

// A restarted server replays recent purges.
test('removing old history and one piece of state takes nothing else along', async () => {
  const nats = await startNats({ nodes: 3 });
  const settings = loadSettings({
    ...nats.env,
    HOOKJET_PARTITIONS: '1',
    HOOKJET_LOG_LEVEL: 'silent',
  });
  const log = new Log(settings);
  const metrics = new Metrics();
  const faults = new Faults(log, metrics);
  const broker = new Broker(settings, log, faults, metrics, new Readiness());
  broker.onModuleInit();
  try {
    await broker.ready();
    const lease = { epoch: 1, valid: () => true, signal: broker.closed };
    const state = new StateStore(broker, faults);
    const table = state.table<number>('runs', 0, lease);
    await Promise.all([table.put('kept', 1), table.put('removed', 2)]);
    await table.delete('removed');

    const facts = new FactLog(broker);
    const append = () => facts.append({ kind: 'updates', deliveries: [], endpoints: [] });
    for (let count = 0; count < 100; count++) await append();
    await new StreamTrimmer(broker, new Bookmarks(state)).trim(Date.now() + 1000, 70);
    // A server replays only what later writes show to have been committed.
    for (let count = 0; count < 5; count++) await Promise.all([append(), table.put('later', 3)]);

    await nats.kill();
    await nats.start();
    expect(Object.fromEntries(await table.load())).toEqual({ kept: 1, later: 3 });
    const stored = await until(async () => {
      const info = await broker.manager.streams.info('HOOKJET_FACTS');
      return info.cluster?.leader && info.state;
    });
    expect(stored).toMatchObject({ first_seq: 71, messages: 35 });
  } finally {
    await broker.onApplicationShutdown();
  }
});
