import { randomBytes } from 'node:crypto';
import {
  type Env,
  natsRelease,
  type Stack,
  startReceiver,
  startStack,
  type TestNatsOptions,
  until,
} from '../support';
import { tieredAccount } from '../support/nats-account';

interface Setup {
  /** The account's JetStream limits, or false for an account without it. */
  account?: object | false;
  permissions?: object;
  config?: TestNatsOptions['config'];
  env?: Env;
}

const MB = 2 ** 20;
const LOGIN = { user: 'hookjet', password: 'secret' };

beforeAll(() => natsRelease('current'), 600_000);

describe.each([undefined, 'current'] as const)('on the nats-server release %s', (release) => {
  let stack: Stack;
  afterEach(() => stack.close());

  async function start({ account = {}, permissions, config, env }: Setup): Promise<void> {
    const users = [{ ...LOGIN, permissions }];
    const accounts = { HOOKS: { users, jetstream: account || undefined } };
    stack = await startStack(env, {
      nats: {
        release,
        credentials: LOGIN,
        config: { authorization: undefined, accounts, ...config },
      },
    });
  }

  async function streams() {
    const connection = await stack.nats.connect();
    const manager = await connection.jetstreamManager();
    return manager.streams
      .list()
      .next()
      .finally(() => connection.close());
  }

  const sized = { max_bytes_required: true };
  const one = { HOOKJET_PARTITIONS: '1' };
  const window = (length: string) => ({ jetstream: { limits: { duplicate_window: length } } });

  it.each<[Setup, RegExp]>([
    [{ account: { max_streams: 7 } }, /max_streams leaves room for 7 streams.*needs 10/],
    [{ account: { max_streams: 20 }, env: { HOOKJET_PARTITIONS: '6' } }, /HOOKJET_PARTITIONS/],
    [{ account: { max_consumers: 2 } }, /max_consumers is 2/],
    [{ config: window('2m') }, /duplicate_window is 120s.*HOOKJET_IDEMPOTENCY_WINDOW=120s/],
    [{ account: { ...sized, max_file: 20 * MB } }, /max_bytes_required.*max_file_store/],
    [{ account: { ...sized, disk_max_stream_bytes: MB } }, /disk_max_stream_bytes is 1MB/],
    [{ config: { max_payload: 16_384 } }, /max_payload of 16384/],
    [{ env: { HOOKJET_STREAM_REPLICAS: '3' } }, /HOOKJET_STREAM_REPLICAS/],
  ])('%j is refused by name, with nothing made', async (setup, reason) => {
    await start(setup);
    const { code, stderr } = await stack.run(['migrate', '--wait', '1h']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(reason) });
    expect(await streams()).toEqual([]);
  });

  it.each<[Setup, RegExp]>([
    [{ account: false }, /Enable JetStream/],
    [{ permissions: { subscribe: ['_INBOX.>'] } }, /may not subscribe to hookjet\.inbox/],
    [{ permissions: { publish: ['hookjet.>'] } }, /may not publish to \$JS\.API/],
    [{ permissions: { publish: { deny: ['$KV.>'] } } }, /may not publish to \$KV/],
    [{ permissions: { publish: { deny: ['$JS.ACK.>'] } } }, /may not publish to \$JS\.ACK/],
  ])('%j is refused by name', async (setup, reason) => {
    await start({ ...setup, env: one });
    const { code, stderr } = await stack.run(['migrate', '--wait', '1h']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(reason) });
  });

  it.each<[string, Setup]>([
    [
      'sizes, and no limit but the server’s',
      { account: sized, config: { jetstream: { max_file_store: 4000 * MB } } },
    ],
    ['a cap on each size', { account: { ...sized, disk_max_stream_bytes: 10 * MB }, env: one }],
    [
      'every other limit at once',
      {
        account: {
          max_streams: 12,
          max_consumers: 4,
          max_ack_pending: 5,
          max_mem: 0,
          disk_max_stream_bytes: 10 * MB,
        },
        permissions: {
          publish: ['hookjet.>', '$JS.API.>', '$JS.ACK.>', '$KV.hookjet_leases.>', '_INBOX.>'],
          subscribe: ['hookjet.>'],
        },
        config: {
          max_payload: 65_536,
          jetstream: {
            limits: { duplicate_window: '5s', max_ack_pending: 5, max_request_batch: 7 },
          },
        },
        env: { HOOKJET_IDEMPOTENCY_WINDOW: '5s' },
      },
    ],
  ])('events are delivered and retried under %s', async (_, setup) => {
    await start(setup);
    const app = await stack.startApp('up');
    const receiver = await startReceiver({ reply: 500 });
    const profile = await app.api.createProfile({ retry: { delays: ['1h'] } });
    const ws = await app.api.createWorkspace({ profile });
    // Its deliveries all pass through its queue, where more retries wait than max_ack_pending.
    await ws.createEndpoint({ url: receiver.url, rate_limit: 10 });
    await ws.publishMany(30);
    await until(
      async () => (await ws.deliveries()).filter((each) => each.attempt_count === 1).length === 30,
    );
    expect(await stack.run(['migrate'])).toMatchObject({ code: 0, stderr: '' });
    expect(app.logs().filter(({ level }) => level === 'error')).toEqual([]);
  });

  async function startTiered(tiers: object): Promise<void> {
    const { config, credsFile } = tieredAccount(tiers);
    stack = await startStack({ HOOKJET_NATS_CREDS_FILE: credsFile }, { nats: { release, config } });
  }
  const tier = {
    ...sized,
    disk_storage: 1000 * MB,
    streams: 10,
    consumer: 10,
    max_ack_pending: 100,
  };

  it("a tier's limits are followed", async () => {
    await startTiered({ R1: tier, R3: { ...tier, streams: 1 } });
    const app = await stack.startApp('up');
    const ws = await app.api.createWorkspace();
    await ws.createEndpoint({ url: (await startReceiver()).url });
    await ws.publish();
    await ws.waitForDelivery({ state: 'succeeded' });
    expect(app.output()).toContain('the number of partitions is 1');
    // Nine tenths of the tier, less the leases and the layout's stream.
    expect(await app.metric('hookjet_broker_storage_limit_bytes')).toBeCloseTo(898 * MB, -3);
  });

  it('an account with no tier for the copies is refused by name', async () => {
    await startTiered({ R3: tier });
    const { stderr } = await stack.run(['migrate', '--wait', '1h']);
    expect(stderr).toMatch(/tier.*HOOKJET_STREAM_REPLICAS/);
  });

  it('streams with sizes give up history, and a full queue stops only its own partition', async () => {
    await start({
      account: { ...sized, max_file: 19 * MB },
      env: { HOOKJET_PARTITIONS: '2', HOOKJET_MAX_EVENT_BYTES: '100KB' },
    });
    const app = await stack.startApp('up');
    const [stuck, healthy] = await Promise.all([startReceiver({ reply: 500 }), startReceiver()]);
    const profile = await app.api.createProfile({
      retry: { delays: ['1s'], repeat_last: true, give_up_after: '1h' },
    });
    const workspaces = new Map<number, Awaited<ReturnType<typeof app.api.createWorkspace>>>();
    while (workspaces.size < 2) {
      const ws = await app.api.createWorkspace({ profile });
      const [{ uid }] = await stack.query('select uid from workspaces where id = $1', [ws.id]);
      workspaces.set(Number(uid) % 2, ws);
    }
    const [full, other] = workspaces.values();
    await full.createEndpoint({ url: stuck.url });
    await other.createEndpoint({ url: healthy.url });
    const publish = (ws: typeof full) =>
      app.api.post('/v1/events', ws.event({ data: { text: randomBytes(25_000).toString('hex') } }));

    // More than its EVENTS, DISPATCH and QUEUE can hold together.
    let accepted = 0;
    for (let sent = 0; sent < 100; sent++) accepted += Number((await publish(full)).status === 202);
    expect(accepted).toBeLessThan(100);
    for (let sent = 0; sent < 100; sent++)
      await until(async () => (await publish(other)).status === 202);
    await until(() => healthy.requests.length === 100);

    stuck.replyWith(200);
    await until(async () => (await full.deliveries({ state: 'succeeded' })).length === accepted);
    await until(async () => (await publish(full)).status === 202);
    expect(app.output()).not.toContain('maximum bytes');
  });
});
