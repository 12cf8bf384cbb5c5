import { setImmediate as pause } from 'node:timers/promises';
import { newStamp } from '@hookjet/records';
import { Projection } from './projection';
import { ReadAhead } from './read-ahead';

/** A pack of 500 deliveries, which takes few bytes. */
function entry(sequence: number) {
  const stamp = newStamp();
  const deliveries = Array.from({ length: 500 }, (_, endpoint) => ({
    delivery: { workspace: 1, endpoint, stamp, acceptance: stamp },
    progress: { attempt: 1 },
  }));
  const fact = { kind: 'pack', decisions: [], deliveries };
  return { partition: 0, sequence, time: 0, bytes: 100, fact };
}

const cursors = { start: new Map([[0, undefined]]), eventsStart: new Map() };
const noEvents = { read: () => [] };

test('reading ahead stops at a number of deliveries, however few their bytes', async () => {
  const facts = {
    async *read() {
      for (let sequence = 1; sequence <= 200; sequence++) {
        yield { entries: [entry(sequence)], cursor: { sequence }, pending: 0 };
      }
    },
  };
  const stop = new AbortController();
  const readAhead = new ReadAhead(
    { facts, contents: noEvents },
    cursors,
    stop.signal,
    () => undefined,
  );
  for (let turn = 0; turn < 500; turn++) await pause();
  const { entries, ends } = await readAhead.take(1000);
  expect([entries.length, ends.get(0).cursor.sequence]).toEqual([50, 50]);
  expect((await readAhead.take(1000)).entries[0].sequence).toBe(51);
  stop.abort();
});

test.each([
  ['waits for the events that it refers to', true],
  ['does not wait for events that are gone', false],
])('a fact %s', async (_, exist) => {
  const referring = { ...entry(1), fact: { ...entry(1).fact, eventsThrough: 7 } };
  const facts = { read: () => [{ entries: [referring], cursor: { sequence: 1 }, pending: 0 }] };
  let arrive: () => void;
  const contents = {
    async *read() {
      await new Promise<void>((resolve) => (arrive = resolve));
      yield { events: ['the event'], bytes: 1, sequence: 7, cursor: { sequence: 7 } };
    },
    hasAfter: () => exist,
  };
  const stop = new AbortController();
  const readAhead = new ReadAhead({ facts, contents }, cursors, stop.signal, () => undefined);
  expect(await readAhead.take(10)).toBeUndefined();
  if (exist) arrive();
  const events = exist ? ['the event'] : [];
  expect(await readAhead.take(10_000)).toMatchObject({ entries: [referring], events });
  stop.abort();
});

test('other work runs while a large batch is folded, and no row is lost', async () => {
  let [turns, rows, isDone] = [0, 0, false];
  const cursors = { start: new Map(), isReplay: () => false, advance: async (_, work) => work() };
  const writer = { write: (_, fold) => (rows += fold.deliveries.size) };
  const ports = { writer, nearExpiry: () => true, written: () => (isDone = true) };
  const entries = Array.from({ length: 50 }, (_, at) => entry(at + 1));
  const applied = new Projection(cursors, ports).apply({
    entries,
    ends: new Map(),
    events: [],
    eventEnds: new Map(),
  });
  for (; !isDone && turns < 1000; turns++) await pause();
  await applied;
  expect(rows).toBe(25_000);
  expect(turns).toBeGreaterThanOrEqual(10);
});
