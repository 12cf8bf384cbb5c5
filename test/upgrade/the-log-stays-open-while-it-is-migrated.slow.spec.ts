import { Client } from 'pg';
import { startReceiver, startStack, until, Workspace } from '../support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';

let main: string;

beforeAll(async () => ({ main } = await buildFirstRelease()), BUILD_TIMEOUT_MS);

const FILE_OF = `select pg_relation_filenode(oid) as file from pg_class where relname = $1`;
const STOP_AT_THE_LONG_STEP = `
  create function wait() returns trigger language plpgsql as
    $$ begin perform pg_advisory_xact_lock(7); return null; end $$;
  create trigger wait after update on log_deliveries execute function wait();
  select pg_advisory_lock(7)`;
const MIDNIGHT = Date.parse('2025-11-02T00:00+05:45');
const LOG_OLD_DELIVERIES = `
  insert into log_deliveries (workspace_uid, endpoint_uid, stamp, rank, attempt_count, state,
    event_id, event_type, body_key, attempts)
  select workspace_uid, uid, rpad(lpad(to_hex(time), 12, '0'), 32, '1')::uuid, 3, 0, 'cancelled',
    'old', 'old', 'w', ''
  from endpoints, unnest($1::int8[]) as time where status = 'disabled'`;
const WAITING = `select from pg_stat_activity
  where datname = current_database() and wait_event = 'advisory' and query like 'update log%'`;
/** Locks on the log that would keep a reader or a writer waiting. */
const STRONG_LOCKS = `
  select relation::regclass::text, mode from pg_locks l join pg_database d on d.oid = l.database
  where datname = current_database() and relation::regclass::text like 'log\\_%'
    and relation::regclass::text <> 'log_counts'
    and mode in ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')`;

test('no lock is held while the rows are read, and none is copied or lost', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  const receiver = await startReceiver();
  const old = await stack.startApp('up', {}, { main });
  const before = await old.api.createWorkspace({
    profile: { ids: { per_recipient_prefix: 'msg_' } },
  });
  await before.createEndpoint({ url: receiver.url });
  await before.createEndpoint({ url: receiver.url, status: 'disabled' });
  await before.publishMany(20);
  await until(async () => (await before.deliveries({ state: 'succeeded' })).length === 20);
  const bodiesOf = async (ws: Workspace) =>
    Promise.all(
      (await ws.deliveries({ event_type: 'thing.happened' })).map(async ({ id }) => [
        id,
        (await ws.delivery(id)).body,
      ]),
    );
  const [bodies, counts] = [await bodiesOf(before), await before.counts()];
  expect(counts).toMatchObject({ succeeded: 20, cancelled: 20 });
  await old.stop();
  await stack.query(LOG_OLD_DELIVERIES, [[MIDNIGHT - 1, MIDNIGHT, MIDNIGHT + 1]]);
  const files = await stack.query(FILE_OF, ['log_deliveries']);

  const blocker = new Client(stack.databaseUrl);
  await blocker.connect();
  await blocker.query(STOP_AT_THE_LONG_STEP);
  const migrated = stack.migrate();
  await until(async () => (await stack.query(WAITING)).length > 0);
  expect(await stack.query(STRONG_LOCKS)).toEqual([]);
  await blocker.end();
  await migrated;

  expect(await stack.query(FILE_OF, ['log_deliveries_1'])).toEqual(files);
  const after = new Workspace((await stack.startApp('up')).api, before.id);
  expect([await bodiesOf(after), await after.counts()]).toEqual([bodies, counts]);
  const search = receiver.requests[0].headers['webhook-id'];
  expect(await after.deliveries({ search, state: 'succeeded' })).toMatchObject([
    { message_id: search },
  ]);
  const day = 'since=2025-11-01&until=2025-11-02&bucket=1d&time_zone=Asia/Kathmandu';
  const { body } = await after.api.get(`${after.path}/deliveries/stats?${day}`);
  expect(body.data).toMatchObject([{ cancelled: 1 }, { cancelled: 2 }]);
  await stack.close();
});
