import { nanos } from 'nats';
import { NatsLogReader } from '../../libs/broker/src/log-reader';
import { closeLater, startNats, TestNats, until } from '../support';
import { connectBroker } from '../support/broker';

/** Each is as likely to be placed on the silent server as on the leader. */
const READERS = 12;

it('they reach the leader without waiting for a request to time out', async () => {
  const nats = await startNats({ nodes: 3 });
  const first = (await connectBroker(nats)).broker;
  await first.manager.streams.add({ name: 'S', num_replicas: 3 });
  await first.onApplicationShutdown();
  const leader = await nats.leaderOf('S');
  const url = nats.url.split(',')[nats.nodes.indexOf(leader)];
  const { broker } = await connectBroker(new TestNats(nats.nodes, url, undefined));
  const { manager } = broker;
  await broker.publish('S', Buffer.from('news'));
  await nats.whole();

  await nats.nodes.find((node) => node !== leader).freeze();
  const followers = async () => (await manager.streams.info('S')).cluster.replicas;
  await until(async () => (await followers()).some(({ active }) => active > nanos(3000)));
  await until(() => manager.streams.names().next(), { what: 'the cluster to have a leader' });
  const noteFailure = jest.spyOn(broker, 'noteFailure');
  const add = jest.spyOn(manager.consumers, 'add');
  const readers = Array.from(
    { length: READERS },
    () => new NatsLogReader(broker, 'S', undefined, () => undefined),
  );
  closeLater(() => Promise.all(readers.map((reader) => reader.close())));

  for (const reader of readers) await until(() => reader.take().length === 1);
  expect(noteFailure).not.toHaveBeenCalled();
  const made = await Promise.allSettled(add.mock.results.map(({ value }) => value));
  const places = made.map(({ value }) => nats.nodeNamed(value?.cluster.leader));
  expect(places.filter((node) => node === leader).length).toBeGreaterThanOrEqual(READERS);
});
