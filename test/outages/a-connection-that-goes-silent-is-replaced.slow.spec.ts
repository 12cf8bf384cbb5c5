import { validateSettings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Log, Metrics, Readiness } from '@hookjet/telemetry';
import { kindOf } from '@hookjet/errors';
import { closeLater, startNats, startStack, TestNats, until } from '../support';
import { connectBroker } from '../support/broker';
import { linkTo } from '../support/link';
import { startPgBouncer } from '../support/pgbouncer';

async function connectDatabase(url: string): Promise<Database> {
  const settings = validateSettings({ HOOKJET_DATABASE_URL: url, HOOKJET_LOG_LEVEL: 'silent' });
  const database = new Database(settings, new Log(settings), new Metrics(), new Readiness());
  closeLater(() => database.onApplicationShutdown());
  database.onModuleInit();
  await until(() => database.isUp);
  return database;
}

it.concurrent.each(['directly', 'over TLS', 'behind a pooler'])(
  'to Postgres %s: its statement fails as in an outage, and a slow one is left to finish',
  async (way) => {
    const stack = await startStack(
      { HOOKJET_PARTITIONS: '1' },
      { postgres: { tls: way === 'over TLS' } },
    );
    await stack.migrate();
    const { databaseUrl } = stack;
    const { url, links } = await linkTo(
      way === 'behind a pooler' ? await startPgBouncer(databaseUrl) : databaseUrl,
    );
    const { pool } = await connectDatabase(url);

    // The first connection is the one by which Postgres is watched.
    const doomed = await pool.connect();
    const last = links[0].open - 1;
    links[0].drop((index) => index === last);
    const unanswered = doomed.query('select 1').catch(kindOf);
    await pool.query('select pg_sleep(8)');
    expect(await unanswered).toBe('outage');
    doomed.release(true);
  },
);

it.concurrent('to NATS, though what was written to it can never leave', async () => {
  const nats = await startNats();
  const { url, links } = await linkTo(nats.url);
  const { broker } = await connectBroker(new TestNats(nats.nodes, url, undefined));
  const reconnected = new Promise<void>((resolve) => broker.onConnected(resolve));

  links[0].drop();
  for (let n = 0; n < 32; n++)
    broker.connection.publish('hookjet.signal.test', Buffer.alloc(2 ** 20));
  await reconnected;
  expect((await broker.publish('hookjet.set_aside', Buffer.from('stored'))).seq).toBe(1);
});
