import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { WRITES_AT_ONCE } from '../../libs/broker/src/write-turns';
import { natsRelease, startNats, type TestNatsOptions, until } from '../support';
import { connectBroker } from '../support/broker';

const QUEUE = 'HOOKJET_QUEUE_0';
const ADDRESS = { workspace: 1, endpoint: 1 };

beforeAll(() => natsRelease('current'), 600_000);

describe.each([undefined, 'current'] as const)('on one nats-server of release %s', (release) => {
  async function start(options: TestNatsOptions = {}) {
    const nats = await startNats({ release, ...options });
    const { broker, queues } = await connectBroker(nats);
    setMaxListeners(0, broker.closed);
    const lease = { epoch: 1, valid: () => true, signal: broker.closed };
    const write = (data: Buffer) => queues.replace(ADDRESS, [data], lease);
    return { nats, broker, write };
  }

  it('writes that are answered after their timeout are stored once', async () => {
    const { nats, broker, write } = await start();
    const publish = jest.spyOn(broker, 'publish');
    const sequences = Array.from({ length: 1000 }, (_, index) => index + 1);

    await nats.freeze();
    const written = Promise.all(sequences.map((each) => write(Buffer.from(String(each)))));
    await setImmediate();
    const sentAtOnce = publish.mock.calls.length;
    await until(() => broker.failingWrites.any);
    await nats.thaw();

    expect((await written).sort((a, b) => a - b)).toEqual(sequences);
    expect((await broker.stateOf(QUEUE)).messages).toBe(1000);
    expect(sentAtOnce).toBe(WRITES_AT_ONCE);
  });

  const account = { users: [{ user: 'a', password: 'b' }], jetstream: { max_file: 2 ** 20 } };
  const limited = { authorization: undefined, accounts: { HOOKS: account } };

  it.each<[string, TestNatsOptions, number]>([
    ['stream', {}, 2 ** 20],
    ['account', { credentials: account.users[0], config: limited }, -1],
  ])('a write that a full %s refused is not taken for a repeat', async (_, options, max_bytes) => {
    const { broker, write } = await start(options);
    await broker.manager.streams.update(QUEUE, { max_bytes });
    const first = await write(Buffer.alloc(600_000, 1));
    const second = write(Buffer.alloc(600_000, 2));
    await until(() => broker.failingWrites.any);
    await broker.deleteMessage(QUEUE, first);

    const { data } = await broker.manager.streams.getMessage(QUEUE, { seq: await second });
    expect(data[0]).toBe(2);
  });
});
