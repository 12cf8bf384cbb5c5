import { Broker, Queues, StateStore, StorageGauge, StorageShares } from '@hookjet/broker';
import { validateSettings } from '@hookjet/settings';
import { Faults, Log, Metrics, Readiness } from '@hookjet/telemetry';
import { closeLater } from './leftovers';
import type { TestNats } from './nats';

interface BrokerLibrary {
  broker: Broker;
  faults: Faults;
  storage: StorageGauge;
  queues: Queues;
}

/** The broker library alone, for what no app can be made to do on cue. */
export function startBroker(nats: TestNats, partitions = 1): BrokerLibrary {
  const settings = validateSettings({
    ...nats.env,
    HOOKJET_PARTITIONS: String(partitions),
    HOOKJET_LOG_LEVEL: 'silent',
  });
  const log = new Log(settings);
  const metrics = new Metrics();
  const faults = new Faults(log, metrics);
  const broker = new Broker(settings, log, faults, metrics, new Readiness());
  const storage = new StorageGauge(broker, settings, metrics);
  closeLater(() => broker.onApplicationShutdown());
  broker.onModuleInit();
  return {
    broker,
    faults,
    storage,
    queues: new Queues(
      broker,
      storage,
      new StorageShares(broker, storage),
      new StateStore(broker, faults),
    ),
  };
}

export async function connectBroker(nats: TestNats, partitions = 1): Promise<BrokerLibrary> {
  const library = startBroker(nats, partitions);
  await library.broker.ready();
  return library;
}
