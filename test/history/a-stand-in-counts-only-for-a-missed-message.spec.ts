import { FactLog, HistoryReach, Namespace, StateStore } from '@hookjet/broker';
import { encodeFact, encodeStandIn } from '@hookjet/records';
import { HistorySearch } from '../../libs/broker/src/history-search';
import { StandInRuns } from '../../libs/broker/src/stand-in-runs';
import { startNats } from '../support';
import { connectBroker } from '../support/broker';

const { name, subject } = new Namespace('hookjet').facts(0);
const fact = (reason: string) =>
  encodeFact({ kind: 'set_aside', stream: name, sequence: 0, reason, at: 0 });

test('not for a reader that had it, nor once history has been trimmed past it', async () => {
  const nats = await startNats();
  const { broker, faults } = await connectBroker(nats);
  const reach = new HistoryReach(broker, new StateStore(broker, faults));
  const facts = new FactLog(broker, reach);
  const standIn = encodeStandIn({ origin: { sequence: 2, time: 2000 }, record: fact('rest of b') });
  for (const frame of [fact('a'), fact('b'), fact('c'), standIn]) {
    await facts.record(0, frame, broker.closed);
  }
  async function read() {
    const entries = [];
    for await (const batch of facts.read(0)) entries.push(...batch.entries);
    return entries.flatMap(({ fact }) => fact.reason ?? []);
  }

  expect(await read()).toEqual(['a', 'b', 'c']);
  await broker.deleteMessage(name, 2);
  expect(await read()).toEqual(['a', 'c', 'rest of b']);
  // Another stream was trimmed further than this one.
  await reach.noteRemoved('expired', 2000);
  expect(await read()).toEqual(['a', 'c', 'rest of b']);
  await broker.manager.streams.purge(name, { seq: 3 });
  expect(await read()).toEqual(['c']);

  await broker.onApplicationShutdown();
  await nats.close();
});

test('a search for old history finds one among the new, and skips the rest', async () => {
  const nats = await startNats();
  const { broker, faults } = await connectBroker(nats);
  const runs = new StandInRuns(broker, new StateStore(broker, faults));
  const append = (frame: Buffer) => broker.publish(subject, frame);
  for (const each of 'abc') await append(fact(each));
  await runs.during(name, async (open) => {
    await open();
    await append(fact('d'));
    await append(encodeStandIn({ origin: { sequence: 0, time: 2000 }, record: fact('old') }));
  });
  for (const each of 'efg') await append(fact(each));

  const entries = [];
  const address = { partition: 0, stream: 'facts' } as const;
  for await (const entry of new HistorySearch(broker, runs).read(address, 0, () => 3000))
    entries.push(entry);
  expect(entries).toMatchObject([
    { sequence: 4, record: undefined },
    { sequence: 5, record: { reason: 'old' } },
  ]);
  await broker.onApplicationShutdown();
  await nats.close();
});
