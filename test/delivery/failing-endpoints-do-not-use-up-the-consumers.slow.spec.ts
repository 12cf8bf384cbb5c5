import { eventIds, runHookjet, startReceiver, startStack, until } from '../support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';

/** nats-server 2.15 allows a stream 1,000 consumers, unless the stream names a number. */
const FAILING = 1050;

let main: string;

beforeAll(async () => ({ main } = await buildFirstRelease()), BUILD_TIMEOUT_MS);

it.each(['this', 'the first'])(
  'order and retries go on beside 1,050 failing endpoints, in streams that %s release made',
  async (maker) => {
    const stack = await startStack({ HOOKJET_PARTITIONS: '1' }, { nats: { release: 'current' } });
    if (maker === 'the first') {
      expect(await runHookjet(['migrate'], { env: stack.env, main })).toMatchObject({ code: 0 });
    }
    const up = await stack.startApp('up');
    const dead = await startReceiver({ reply: 500 });
    const failing = await up.api.createWorkspace({
      profile: { retry: { delays: ['15s'], repeat_last: true } },
    });
    for (let n = 0; n < FAILING; n++) await failing.createEndpoint({ url: `${dead.url}/${n}` });
    await failing.publish();
    const connection = await stack.nats.connect();
    const { streams } = await connection.jetstreamManager();
    await until(async () => (await streams.info('HOOKJET_QUEUE_0')).state.consumer_count >= 1000);
    await connection.close();

    const [ordered, flaky] = [await startReceiver(), await startReceiver({ reply: [500, 200] })];
    const healthy = await up.api.createWorkspace({ profile: { retry: { delays: ['1s'] } } });
    await healthy.createEndpoint({ url: ordered.url, ordered: true });
    await healthy.createEndpoint({ url: flaky.url });
    const { id } = await healthy.publish();
    expect(eventIds(await ordered.waitFor())).toEqual([id]);
    expect(eventIds(await flaky.waitFor(2))).toEqual([id, id]);
    await stack.close();
  },
  240_000,
);
