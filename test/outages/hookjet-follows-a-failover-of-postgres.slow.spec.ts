import { connect, createServer } from 'node:net';
import {
  closeLater,
  eventually,
  REPLICATING,
  startPostgres,
  startReceiver,
  startStack,
  type TestPostgres,
  until,
} from '../support';
import { listenOnFreePort } from '../support/ports';

const portOf = ({ url }: TestPostgres): number => Number(new URL(url).port);

/** As a Service or a DNS name does, it leads new connections elsewhere and leaves the open ones. */
async function addressOf(current: () => TestPostgres): Promise<string> {
  const server = createServer((client) => {
    const upstream = connect(portOf(current()), '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from
        .on('error', () => undefined)
        .on('close', () => to.destroy())
        .pipe(to);
    }
  });
  const port = await listenOnFreePort(server);
  closeLater(() => void server.close());
  return `127.0.0.1:${port}`;
}

it.each(['one address', 'a list of hosts'])(
  'a failover behind %s is an outage that ends by itself',
  async (kind) => {
    const stack = await startStack(
      { HOOKJET_PARTITIONS: '1' },
      { postgres: { config: REPLICATING } },
    );
    const old = stack.postgres;
    const next = await startPostgres({ config: REPLICATING, standbyOf: old });
    let current = old;
    const hosts =
      kind === 'one address'
        ? await addressOf(() => current)
        : [next, old].map((each) => `127.0.0.1:${portOf(each)}`).join();
    const app = await stack.startApp('up', {
      HOOKJET_DATABASE_URL: old.url.replace(/@[^/]+/, `@${hosts}`),
    });
    const receiver = await startReceiver();
    const ws = await app.api.createWorkspace();
    await ws.createEndpoint({ url: receiver.url });
    await ws.publish();
    await ws.waitForDelivery({ state: 'succeeded' });
    const create = () => app.api.post(`${ws.path}/endpoints`, { url: `${receiver.url}/other` });

    await old.query('alter system set default_transaction_read_only = on');
    await old.query('select pg_reload_conf()');
    await until(
      async () => (await old.query('show transaction_read_only'))[0].transaction_read_only === 'on',
    );
    expect((await create()).status).toBe(503);
    await eventually(async () => expect((await app.ops('/readyz')).text).toContain('postgres'));
    current = next;
    expect((await create()).status).toBe(503);
    await ws.publishMany(5);
    await until(() => receiver.requests.length === 6);
    expect(await app.isReady()).toBe(false);

    const [{ lsn }] = await old.query('select pg_current_wal_flush_lsn() as lsn');
    await until(
      async () => (await next.query('select where pg_last_wal_replay_lsn() >= $1', [lsn])).length,
    );
    await next.query('select pg_promote()');
    await until(() => app.isReady());
    expect((await create()).status).toBe(201);
    await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 6);
    expect(receiver.requests).toHaveLength(6);
    expect(await app.metric('hookjet_set_aside_total')).toBe(0);
    expect(await app.metric('hookjet_faults_total')).toBe(0);
    expect(app.output()).toContain('read-only');
    await Promise.all([stack.close(), next.close()]);
  },
);
