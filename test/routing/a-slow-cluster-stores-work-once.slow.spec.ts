import { natsRelease, startNats, TestNats, until } from '../support';
import { connectBroker } from '../support/broker';

const QUEUE = 'HOOKJET_QUEUE_0';
const ADDRESS = { workspace: 1, endpoint: 1 };

beforeAll(() => natsRelease('current'), 600_000);

describe.each([undefined, 'current'] as const)('on a cluster of release %s', (release) => {
  /** Its broker talks to the queue's leader alone, so the other servers can be frozen. */
  async function start() {
    const nats = await startNats({ release, nodes: 3 });
    await (await connectBroker(nats)).broker.onApplicationShutdown();
    await nats.whole();
    const leader = await nats.leaderOf(QUEUE);
    const url = nats.url.split(',')[nats.nodes.indexOf(leader)];
    const { broker, queues } = await connectBroker(new TestNats(nats.nodes, url, undefined));
    const lease = { epoch: 1, valid: () => true, signal: broker.closed };
    const write = (data: Buffer) => queues.replace(ADDRESS, [data], lease);
    return { followers: nats.nodes.filter((node) => node !== leader), broker, write };
  }

  it('a write that is repeated while the first is still being copied is stored once', async () => {
    const { followers, broker, write } = await start();
    const data = Buffer.from('work');
    const publish = jest.spyOn(broker, 'publish');
    const deleteMessage = jest.spyOn(broker, 'deleteMessage');
    const requests = () =>
      publish.mock.calls.filter(([, frame]) => data.equals(frame)).length +
      deleteMessage.mock.calls.length;

    await Promise.all(followers.map((node) => node.freeze()));
    const written = write(data);
    await until(() => requests() > 2, { what: 'what follows the answer to the repeat' });
    await Promise.all(followers.map((node) => node.thaw()));

    expect(await written).toBe(1);
    expect(await write(Buffer.from('next'))).toBe(2);
  });

  it('a write that a full stream refused is not taken for a repeat', async () => {
    const { broker, write } = await start();
    await broker.manager.streams.update(QUEUE, { max_bytes: 2 ** 20 });
    const first = await write(Buffer.alloc(600_000, 1));
    const second = write(Buffer.alloc(600_000, 2));
    await until(() => broker.failingWrites.any);
    await broker.deleteMessage(QUEUE, first);

    const { data } = await broker.manager.streams.getMessage(QUEUE, { seq: await second });
    expect(data[0]).toBe(2);
    expect((await broker.stateOf(QUEUE)).messages).toBe(1);
  });
});
