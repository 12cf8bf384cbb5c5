import { setTimeout as sleep } from 'node:timers/promises';
import {
  BrokerModule,
  Broker,
  cursorAt,
  type Cursor,
  NatsStreams,
  type QueueAddress,
  RETRIES,
  type Streams,
  type WorkMessage,
  WorkScan,
} from '@hookjet/broker';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import { SettingsModule, validateSettings } from '@hookjet/settings';
import { TelemetryModule } from '@hookjet/telemetry';
import { NestFactory } from '@nestjs/core';
import { closeLater, eventually, startNats, until } from '../support';
import { FakeBroker } from './fakes/broker';
import { ProcessClock, Timeline } from './fakes/clock';
import { Link } from './fakes/link';
import { Random } from './fakes/random';
import { FakeStreams } from './fakes/streams';

const packOf = (frame: Buffer) => ({
  work: [frame.subarray(0, 1), frame.subarray(1)],
  fact: frame,
});

const WORKSPACE = 1 as WorkspaceUid;

interface Rig {
  readonly streams: Streams;
  readonly broker?: Broker;
  now(): number;
  /** What the API does. */
  addEvent(data: Buffer): unknown;
}

/** A workspace that has used up its share of consumers is read without any. */
async function onNats(consumersTaken = 0): Promise<Rig> {
  const { env } = await startNats();
  const settings = validateSettings({
    ...env,
    HOOKJET_PARTITIONS: '1',
    HOOKJET_LOG_LEVEL: 'silent',
  });
  const imports = [SettingsModule.forRoot(settings), TelemetryModule, BrokerModule];
  const app = await NestFactory.createApplicationContext(
    { module: class {}, imports },
    { logger: false },
  );
  closeLater(() => app.close());
  const broker = app.get(Broker);
  await broker.ready();
  broker.budgets.consumers.of(WORKSPACE).take(consumersTaken);
  const addEvent = (data: Buffer) => broker.publish(broker.namespace.events(0).subject, data);
  return { streams: app.get(NatsStreams), broker, now: Date.now, addEvent };
}

async function onTheFake(): Promise<Rig> {
  const [timeline, random] = [new Timeline(), new Random(1)];
  const broker = new FakeBroker(1, timeline, random);
  let isRunning = true;
  closeLater(async () => void (isRunning = false));
  void (async () => {
    while (isRunning) await Promise.all([timeline.runFor(10), sleep(1)]);
  })();
  return {
    streams: new FakeStreams(new Link(broker, new ProcessClock(timeline, random))),
    now: () => timeline.now,
    addEvent: (data) => broker.partitions[0].events.append(data),
  };
}

describe.each([
  ['NATS', onNats],
  ['NATS without consumers', () => onNats(1_000_000)],
  ['the fake', onTheFake],
])('%s', (name, start) => {
  let rig: Rig;
  let counter = 0;
  const leases: AbortController[] = [];

  beforeAll(async () => void (rig = await start()));
  afterEach(() => leases.splice(0).forEach((lease) => lease.abort()));

  function newOwner() {
    const lease = new AbortController();
    leases.push(lease);
    const { signal } = lease;
    const streams = rig.streams.of(0, { epoch: ++counter, signal, valid: () => !signal.aborted });
    return { ...streams, loseLease: () => lease.abort() };
  }

  function newListener(room = 100) {
    const messages: (WorkMessage & { text: string })[] = [];
    const listener = {
      messages,
      limit: room,
      texts: () => messages.map(({ text }) => text),
      receive: (message, data) => messages.push({ ...message, text: data.toString() }),
      room: () => Math.max(0, listener.limit - messages.length),
    };
    return listener;
  }

  async function queueOf(owner: ReturnType<typeof newOwner>, ...texts: string[]) {
    const address = { workspace: WORKSPACE, endpoint: ++counter } as QueueAddress;
    const sequences: number[] = [];
    for (const text of texts) sequences.push(await owner.queues.add(address, [Buffer.from(text)]));
    const size = async () =>
      (await owner.queues.sizes()).find(({ endpoint }) => endpoint === address.endpoint)?.messages;
    return { address, sequences, size };
  }

  test('a queue hands on its own messages in order, as far as there is room', async () => {
    const owner = newOwner();
    const { address } = await queueOf(owner, 'a', 'b', 'c');
    await queueOf(owner, 'other');
    const listener = newListener(2);
    const reader = owner.queues.read(address, listener);
    expect(reader).toMatchObject({ hasConsumer: !name.includes('without'), hasUnread: true });

    await until(() => listener.messages.length >= 2);
    expect(listener.texts()).toEqual(['a', 'b']);
    expect(reader).toMatchObject({ isOpen: true, hasUnread: true, unackedCount: 2 });
    await until(() => reader.isHeldBack);

    listener.limit = 10;
    reader.resume();
    await owner.queues.replace(address, [Buffer.from('d')]);
    await eventually(() => expect(listener.texts()).toEqual(['a', 'b', 'c', 'd']));
    await until(() => !reader.hasUnread && !reader.isHeldBack);
    await reader.close();
  });

  test('an acked message is gone, and the rest are left for the next owner', async () => {
    const owner = newOwner();
    const { address, size } = await queueOf(owner, 'a', 'b', 'c');
    const first = newListener();
    const reader = owner.queues.read(address, first);
    await until(() => first.messages.length === 3);
    await reader.stopReading();
    first.messages[1].ack();
    await reader.close();
    first.messages[0].ack();
    expect(await size()).toBe(2);

    const [next, second] = [newOwner(), newListener()];
    expect(await next.queues.takeOver()).toContainEqual(
      expect.objectContaining({ ...address, messages: 2 }),
    );
    const nextReader = next.queues.read(address, second);
    await eventually(() => expect(second.texts()).toEqual(['a', 'c']));
    await nextReader.close();
  });

  test('a deferred message comes back, and a reopened reader repeats only such', async () => {
    const owner = newOwner();
    const { address } = await queueOf(owner, 'soon', 'late', 'kept');
    const listener = newListener();
    const reader = owner.queues.read(address, listener);
    await until(() => listener.messages.length === 3);
    const late = rig.now() + 3_600_000;
    listener.messages[0].defer(rig.now() + 200);
    listener.messages[1].defer(late);

    await eventually(() => expect(listener.texts().slice(3)).toEqual(['soon']));
    expect(reader).toMatchObject({ deferredCount: 1, earliestDeferred: late, unackedCount: 2 });

    reader.reopen();
    await owner.queues.add(address, [Buffer.from('last')]);
    await eventually(() => expect(listener.texts().slice(4)).toEqual(['late', 'last']));
    expect(reader).toMatchObject({ deferredCount: 0, earliestDeferred: Infinity });
    await reader.close();
  });

  test('a queued message can be read and removed by its sequence', async () => {
    const owner = newOwner();
    const { address, sequences, size } = await queueOf(owner, 'a', 'bbb');
    const other = await queueOf(owner, 'other');
    const [a, b] = sequences;
    expect(await owner.queues.messageAfter(address, a)).toEqual({
      sequence: b,
      data: Buffer.from('bbb'),
    });
    expect(await owner.queues.messageAfter(address, b)).toBeUndefined();

    for (const sequence of [a, a, ...other.sequences]) await owner.queues.remove(address, sequence);
    expect([await size(), await other.size()]).toEqual([1, 1]);
    await owner.queues.remove(address, b);
    expect(await size()).toBeUndefined();
  });

  test("a takeover gets the packs that were not acked, whatever the last owner's reader does", async () => {
    const [owner, first] = [newOwner(), newListener()];
    await owner.dispatch.add({ fact: Buffer.from('only a fact') }, SHARED);
    for (const text of ['a', 'b']) await owner.dispatch.add(packOf(Buffer.from(text)), SHARED);
    const reader = owner.dispatch.read(SHARED, first);
    await eventually(() => expect(first.texts()).toEqual(['a', 'b']));
    first.messages[0].ack();
    await until(() => reader.unackedCount === 1);
    owner.loseLease();

    const [next, second] = [newOwner(), newListener()];
    await next.dispatch.takeOver();
    const nextReader = next.dispatch.read(SHARED, second);
    first.messages[1].ack();
    await next.dispatch.add(packOf(Buffer.from('c')), SHARED);
    await eventually(() => expect(second.texts()).toEqual(['b', 'c']));
    await Promise.all([reader.close(), nextReader.close()]);
  });

  test("a heavy workspace's packs have a subject of their own, and are announced", async () => {
    const [{ dispatch }, listener, announced] = [newOwner(), newListener(), []];
    const unsubscribe = dispatch.onOwnPack((workspace) => announced.push(workspace));
    const shared = (await dispatch.sizes()).get(SHARED) ?? 0;
    const reader = dispatch.read(WORKSPACE, listener);
    await until(() => !reader.hasUnread);
    for (const [text, subject] of [
      ['a', WORKSPACE],
      ['b', SHARED],
      ['c', WORKSPACE],
    ] as const) {
      await dispatch.add(packOf(Buffer.from(text)), subject);
    }
    await eventually(() => expect(listener.texts()).toEqual(['a', 'c']));
    await eventually(() => expect(announced).toEqual([WORKSPACE, WORKSPACE]));
    expect(Object.fromEntries(await dispatch.sizes())).toEqual({ 0: shared + 1, [WORKSPACE]: 2 });

    const [a, c] = listener.messages.map(({ sequence }) => sequence);
    expect([await dispatch.nextShared(a), await dispatch.nextShared(a + 1)]).toEqual([
      a + 1,
      c + 1,
    ]);
    unsubscribe();
    await reader.close();
  });

  test('packs of retries come once each, to their writer or the next owner, and to no other subject', async () => {
    const [owner, first] = [newOwner(), newListener()];
    const before = await owner.dispatch.sizes();
    const reader = owner.dispatch.read(RETRIES, first);
    await until(() => reader.isOpen && !reader.hasUnread);
    const add = (text: string) => owner.dispatch.addRetries(Buffer.from(text));
    await Promise.all(['a', 'b'].map(add));
    await eventually(() => expect(first.texts().sort()).toEqual(['a', 'b']));
    await reader.stopReading();
    await add('c');
    first.messages.find(({ text }) => text === 'a').ack();
    await reader.close();
    expect(await owner.dispatch.sizes()).toEqual(before);

    const [next, second] = [newOwner(), newListener()];
    await next.dispatch.takeOver();
    const nextReader = next.dispatch.read(RETRIES, second);
    await eventually(() => expect(second.texts()).toEqual(['b', 'c']));
    await nextReader.close();
  });

  if (name === 'NATS')
    test("an audit's scan finds the packs of retries", async () => {
      await newOwner().dispatch.addRetries(Buffer.from('retries'));
      const texts = [];
      const scan = new WorkScan(rig.broker, 0, async () => undefined);
      for await (const { data } of scan.messagesFor([])) texts.push(data.toString());
      expect(texts).toContain('retries');
    });

  test('messages that are written while a reader waits come once each', async () => {
    const owner = newOwner();
    const { address, size } = await queueOf(owner);
    const listener = newListener();
    const reader = owner.queues.read(address, listener);
    await until(() => reader.isOpen && !reader.hasUnread);
    const add = (text: string) => owner.queues.add(address, [Buffer.from(text)]);
    await add('a');
    await Promise.all(['b', 'c', 'd'].map(add));
    await until(() => listener.messages.length === 4);
    listener.messages[1].ack();
    await until(() => reader.unackedCount === 3);

    reader.reopen();
    await add('e');
    await until(() => listener.messages.length >= 5);
    expect(listener.texts().sort()).toEqual(['a', 'b', 'c', 'd', 'e']);
    expect(await size()).toBe(4);
    await reader.close();
  });

  test('more deferred messages than a reader remembers all come back', async () => {
    const owner = newOwner();
    const texts = Array.from({ length: 300 }, (_, index) => String(index));
    const { address } = await queueOf(owner);
    await Promise.all(texts.map((text) => owner.queues.add(address, [Buffer.from(text)])));
    const listener = newListener(Infinity);
    const reader = owner.queues.read(address, { ...listener, room: () => 100 });
    await until(() => listener.messages.length === texts.length);
    for (const message of listener.messages.splice(0)) message.defer(rig.now() + 200);
    await eventually(() => expect(listener.texts().sort()).toEqual(texts.sort()));
    expect(reader).toMatchObject({ deferredCount: 0, earliestDeferred: Infinity });
    await reader.close();
  });

  test('events are read in order from a cursor', async () => {
    const { events } = newOwner();
    const readAll = async (after?: Cursor) => {
      const messages = [];
      const reader = events.read(after, () => messages.push(...reader.take()));
      await until(() => reader.caughtUp);
      await reader.close();
      return messages;
    };
    expect(await events.lastSequence()).toBe(0);
    for (const text of ['a', 'b', 'c']) await rig.addEvent(Buffer.from(text));
    expect(await events.lastSequence()).toBe(3);

    const all = await readAll();
    expect(all.map(({ data, sequence, pending }) => `${data} ${sequence} ${pending}`)).toEqual([
      'a 1 2',
      'b 2 1',
      'c 3 0',
    ]);
    const rest = await readAll(cursorAt(all[0]));
    expect(rest.map(({ data }) => data.toString())).toEqual(['b', 'c']);
  });

  test('held events stay until they are removed', async () => {
    const { held } = newOwner();
    const [a, b] = [await held.add(Buffer.from('a')), await held.add(Buffer.from('b'))];
    for (const sequence of [a, a]) await held.remove(sequence);

    const left = [];
    for await (const { sequence, data } of newOwner().held.all()) left.push([sequence, `${data}`]);
    expect(left).toEqual([[b, 'b']]);
    expect([await held.get(a), `${(await held.get(b)).data}`]).toEqual([undefined, 'b']);
  });

  test("a table keeps each key's last write, as JSON", async () => {
    const table = newOwner().state.table('one');
    await Promise.all([
      ...[1, 2, 3].map((n) => table.put('a', { n, absent: undefined })),
      table.put('b', { n: 1 }),
      table.delete('b'),
    ]);

    const { state } = newOwner();
    expect([...(await state.table('one').load())]).toEqual([['a', { n: 3 }]]);
    expect([await table.get('a'), await table.get('b')]).toEqual([{ n: 3 }, undefined]);
    expect((await state.table('another').load()).size).toBe(0);
  });

  test('once the lease has ended, only facts can be written', async () => {
    const owner = newOwner();
    const { address, sequences, size } = await queueOf(owner, 'a');
    owner.loseLease();
    const frame = Buffer.from('late');
    const writes = await Promise.allSettled([
      owner.queues.add(address, [frame]),
      owner.queues.remove(address, sequences[0]),
      owner.dispatch.add(packOf(frame), SHARED),
      owner.held.add(frame),
      owner.state.table('one').put('late', {}),
    ]);
    expect(writes.filter(({ status }) => status === 'fulfilled')).toEqual([]);
    expect(await size()).toBe(1);
    await owner.facts.add(frame);
  });
});
