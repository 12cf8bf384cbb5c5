import { Client } from 'pg';
import { type Api, type Json, startReceiver, succeeded, until } from '../support';

export const SINCE_EVER = { since: '2020-01-01T00:00:00Z' };

/** A workspace with an endpoint that has missed `count` events, since it was off. It still is. */
export async function missingEndpoint(api: Api, count: number, fields?: (n: number) => object) {
  const ws = await api.createWorkspace();
  const receiver = await startReceiver();
  const endpoint = await ws.createEndpoint({ url: receiver.url, status: 'disabled' });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const ids = await ws.publishMany(count, fields);
  await until(async () => (await ws.counts()).cancelled === count);
  const turnOn = (others = {}) => succeeded(api.patch(path, { status: 'active', ...others }));
  return { ws, receiver, endpoint, path, ids, turnOn };
}

export const endOf = (api: Api, { id }: Json): Promise<Json> =>
  until(async () => {
    const job = await succeeded(api.get(`/v1/jobs/${id}`));
    return job.state !== 'running' && job;
  });

const HOLD_BACK = `
  select pg_advisory_lock(1);
  create function hold_back() returns trigger language plpgsql as $$ begin
    if exists (select from recovery_items where recovery_id = new.recovery_id and sent and xmin::text <> (txid_current() % 4294967296)::text)
    then perform pg_advisory_xact_lock(1); end if;
    return new; end $$;
  create trigger hold_back before update on recovery_items for each row execute function hold_back()`;

const IS_HELD = `
  select from pg_locks join pg_database on oid = database
  where datname = current_database() and locktype = 'advisory' and objid = 1 and not granted`;

/** Stops a recovery at the worst moment for a crash: its second batch is sent, and not yet noted. */
export async function holdSecondBatch({ databaseUrl }: { databaseUrl: string }) {
  const client = new Client(databaseUrl);
  await client.connect();
  await client.query(HOLD_BACK);
  return {
    reached: () => until(async () => (await client.query(IS_HELD)).rowCount),
    /** Once the app has been killed. What it was writing is rolled back. */
    async remove() {
      await client.query(IS_HELD.replace('select', 'select pg_terminate_backend(pid)'));
      await client.query('drop function hold_back cascade');
      await client.end();
    },
  };
}
