import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode, NatsError } from 'nats';
import { startNats, until } from '../support';
import { connectBroker } from '../support/broker';

let broker, queues;
let epochs = 0;

beforeAll(async () => {
  ({ broker, queues } = await connectBroker(await startNats({ nodes: 3 })));
});

const newLease = () => ({ epoch: ++epochs, valid: () => true, signal: broker.closed });
const fill = (address, texts) =>
  Promise.all(texts.map((text) => queues.replace(address, [Buffer.from(text)], newLease())));
const numbers = (count) => Array.from({ length: count }, (_, index) => String(index));

function read(address) {
  const handed = [];
  const reader = queues.read(address, newLease(), {
    receive: (work, data) => handed.push({ work, text: data.toString() }),
    room: () => 256,
  });
  return { reader, handed, texts: () => handed.map(({ text }) => text) };
}

test('acks that are made while a consumer is replaced are not undone', async () => {
  // The broker picks a leader for each consumer, and only some choices show the fault.
  const endpoints = [1, 2, 3, 4, 5, 6].map(async (endpoint) => {
    const address = { workspace: 1, endpoint };
    await fill(address, numbers(200));
    const { reader, handed, texts } = read(address);
    await until(() => handed.length === 200);

    const [first, ...rest] = handed;
    first.work.ack();
    await until(() => reader.unackedCount === 199);
    reader.reopen();
    // The old consumer is removed two heartbeats after the first ack. The rest come just before.
    await sleep(1800 + 50 * endpoint);
    for (const { work } of rest) work.ack();
    await fill(address, ['last']);
    await until(() => texts().includes('last'));
    await reader.close();

    expect(texts()).toEqual([...numbers(200), 'last']);
  });
  await Promise.all(endpoints);
});

test('an ack that no consumer was there to take still holds for the next owner', async () => {
  const address = { workspace: 1, endpoint: 7 };
  await fill(address, numbers(3));
  const first = read(address);
  await until(() => first.handed.length === 3);

  // It stops reading while its new consumer is being made.
  first.reader.reopen();
  await sleep(300);
  await first.reader.stopReading();
  first.handed[0].work.ack();
  first.handed[2].work.ack();
  await first.reader.close();

  await fill(address, ['last']);
  const next = read(address);
  await until(() => next.texts().includes('last'));
  await next.reader.close();
  expect(next.texts()).toEqual(['1', 'last']);
});

test('a consumer whose election outlasts the request is waited for, not replaced', async () => {
  const address = { workspace: 1, endpoint: 8 };
  const { consumers } = broker.manager;
  const make = consumers.add.bind(consumers);
  let leaderless;
  jest.spyOn(consumers, 'add').mockImplementationOnce(async (...request) => {
    leaderless = { ...(await make(...request)), cluster: undefined };
    throw NatsError.errorForCode(ErrorCode.Timeout);
  });
  const info = jest.spyOn(consumers, 'info').mockImplementationOnce(async () => leaderless);
  await fill(address, numbers(200));
  const { reader, texts } = read(address);
  await until(() => texts().length === 200);
  await reader.close();

  expect(texts()).toEqual(numbers(200));
  const askedAbout = info.mock.calls.map(([, name]) => name);
  expect(askedAbout.slice(0, 2)).toEqual([leaderless.name, leaderless.name]);
});
