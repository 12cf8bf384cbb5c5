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
    // Every one of them is retried, though most are read without a consumer.
    const retried = () => new Set(dead.requests.slice(FAILING).map(({ target }) => target)).size;
    await until(() => retried() === FAILING, { timeout: 120_000 });
    const { streams } = await (await stack.nats.connect()).jetstreamManager();
    const { state, config } = await streams.info('HOOKJET_QUEUE_0');
    expect(state.consumer_count).toBeLessThan(FAILING / 2);
    expect(config.max_consumers).toBeGreaterThan(FAILING);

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
