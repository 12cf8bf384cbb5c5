import { eventIds, eventually, type Stack, startReceiver, startStack, until } from '../support';

const UNSET = { HOOKJET_STREAM_REPLICAS: undefined, HOOKJET_PARTITIONS: '1' };
const STREAMS = 10;

async function copiesIn(stack: Stack): Promise<number[]> {
  const connection = await stack.nats.connect();
  const { streams } = await connection.jetstreamManager();
  const listed = await until(async () => {
    const page = await streams.list().next();
    return page.length === STREAMS && page;
  }).finally(() => connection.close());
  return [...new Set(listed.map(({ config }) => config.num_replicas))];
}

async function migrate(stack: Stack, copies?: string): Promise<number[]> {
  const { code, stderr } = await stack.run(['migrate'], { HOOKJET_STREAM_REPLICAS: copies });
  expect([code, stderr]).toEqual([0, '']);
  return copiesIn(stack);
}

it('three servers get three copies, and fewer only when asked', async () => {
  const stack = await startStack(UNSET, { nats: { nodes: 3 } });
  expect(await migrate(stack)).toEqual([3]);
  expect(await migrate(stack, '1')).toEqual([1]);
  expect(await migrate(stack)).toEqual([3]);
  await stack.close();
});

it('neither migrate nor an app lowers copies unasked', async () => {
  const stack = await startStack(UNSET, { nats: { nodes: 4 } });
  expect(await migrate(stack, '4')).toEqual([4]);
  expect(await migrate(stack)).toEqual([4]);

  const connection = await stack.nats.connect();
  await (await connection.jetstreamManager()).streams.delete('HOOKJET_SET_ASIDE');
  await connection.close();
  await stack.startApp('up');
  expect(await copiesIn(stack)).toEqual([4]);
  await stack.close();
});

it('two servers get one copy', async () => {
  const stack = await startStack(UNSET, { nats: { nodes: 2 } });
  expect(await migrate(stack)).toEqual([1]);
  await stack.close();
});

it('a server that joins after the first start gets its copies, with the work that waits', async () => {
  const stack = await startStack(UNSET, { nats: { nodes: 3 } });
  const [late, ...early] = stack.nats.nodes;
  await stack.nats.kill();
  await stack.nats.wipe();
  await Promise.all(early.map((node) => node.start()));
  const { api } = await stack.startApp('up');
  expect(await copiesIn(stack)).toEqual([1]);

  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, ordered: true, rate_limit: 2 });
  const ids = [];
  while (ids.length < 60) ids.push((await workspace.publish()).id);

  await late.start();
  await eventually(async () => expect(await copiesIn(stack)).toEqual([3]), { timeout: 60_000 });
  const delivered = () => [...new Set(eventIds(receiver.requests))];
  await eventually(() => expect(delivered()).toEqual(ids), { timeout: 90_000 });
  await stack.close();
}, 240_000);
