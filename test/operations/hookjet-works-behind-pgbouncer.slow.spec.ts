import { Client } from 'pg';
import { clientFor, openPool } from '../../libs/storage/src/connection';
import {
  eventually,
  RunningCommand,
  type Stack,
  startReceiver,
  startStack,
  until,
} from '../support';
import { startPgBouncer } from '../support/pgbouncer';
import { createDatabase, query } from '../support/postgres';

let stack: Stack;

beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1', HOOKJET_RETENTION_INTERVAL: '200ms' });
  stack.env.HOOKJET_DATABASE_URL = await startPgBouncer(stack.databaseUrl);
});

const advisoryLocks = () =>
  stack.query(
    `select granted from pg_locks where locktype = 'advisory'
     and database = (select oid from pg_database where datname = current_database())
     order by granted`,
  );

async function succeeds(command: string): Promise<string> {
  const { code, stdout, stderr } = await stack.run([command]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

/** Stops a command at its first use of this table, by which time it holds its lock. */
async function takesTurnsAndLeavesNoLock(command: string, table: string): Promise<void> {
  const blocker = new Client({ connectionString: stack.databaseUrl });
  await blocker.connect();
  await blocker.query(`begin; lock table ${table}`);
  const first = new RunningCommand([command], { env: stack.env });
  await until(async () => (await advisoryLocks()).length > 0);
  const second = succeeds(command);
  await eventually(async () =>
    expect(await advisoryLocks()).toEqual([{ granted: false }, { granted: true }]),
  );
  await first.stop();
  await blocker.end();
  await second;
  expect(await advisoryLocks()).toEqual([]);
}

describe('behind PgBouncer in transaction mode', () => {
  it('migrations at once all succeed, and leave no lock', async () => {
    await Promise.all([succeeds('migrate'), succeeds('migrate'), succeeds('migrate')]);
    expect(await advisoryLocks()).toEqual([]);
    await takesTurnsAndLeavesNoLock('migrate', 'hookjet_migrations');
  });

  it('events are delivered and logged, and the log is rebuilt beside the app', async () => {
    const receiver = await startReceiver();
    const app = await stack.startApp('up');
    const ws = await app.api.createWorkspace();
    await ws.createEndpoint({ url: receiver.url });
    const logged = (count: number) =>
      until(async () => (await ws.deliveries({ state: 'succeeded' })).length === count);
    await ws.publishMany(50);
    await logged(50);
    const before = await ws.deliveries();

    await Promise.all([succeeds('rebuild-log'), succeeds('rebuild-log')]);
    expect(await ws.deliveries()).toEqual(before);
    await ws.publish();
    await logged(51);
    expect(receiver.requests).toHaveLength(51);
    expect(app.logs().filter(({ level }) => level === 'error')).toEqual([]);
    await app.stop();
    expect(await stack.query(`select from pg_class where relpersistence = 't'`)).toEqual([]);
  });

  it("times are read whatever the database's DateStyle, which others keep", async () => {
    const direct = await createDatabase(stack.databaseUrl);
    await query(
      direct,
      `alter database ${new URL(direct).pathname.slice(1)} set datestyle = 'SQL, DMY'`,
    );
    const pooled = await startPgBouncer(direct);
    for (const databaseUrl of [direct, pooled]) {
      const pool = openPool(clientFor({ databaseUrl }));
      const ask = () => pool.query('select to_timestamp(86400) as time');
      await Promise.all([ask(), ask(), ask()]);
      for (let turn = 0; turn < 6; turn++) {
        expect((await ask()).rows[0].time).toEqual(new Date('1970-01-02T00:00:00Z'));
        expect(await query(databaseUrl, 'show datestyle')).toEqual([{ DateStyle: 'SQL, DMY' }]);
      }
      await pool.end();
    }
  });
});
