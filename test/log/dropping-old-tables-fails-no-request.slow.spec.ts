import { Client } from 'pg';
import { startReceiver, startStack, until } from '../support';

const WAITING = `select from pg_locks l join pg_stat_activity a using (pid)
  where datname = current_database() and not granted and locktype = $1`;

it('a delete that waits for a segment goes first, and the segment is dropped after it', async () => {
  const stack = await startStack();
  await stack.migrate();
  const waitsFor = (lock: string) => until(async () => (await stack.query(WAITING, [lock]))[0]);
  const [first] = await stack.query('select id from log_segments');

  // This stops the first cleanup once it has locked the segment's tables.
  const blocker = new Client(stack.databaseUrl);
  await blocker.connect();
  await blocker.query(`select pg_advisory_lock(hashtext('hookjet segments'))`);
  const up = await stack.startApp('up', { HOOKJET_RETENTION_INTERVAL: '500ms' });
  const workspace = await up.api.createWorkspace();
  const endpoint = await workspace.createEndpoint({ url: (await startReceiver()).url });
  await waitsFor('advisory');
  const answer = up.api.delete(`${workspace.path}/endpoints/${endpoint.id}`);
  await waitsFor('relation');
  await blocker.end();

  expect((await answer).status).toBe(204);
  const left = () => stack.query('select from log_segments where id = $1', [first.id]);
  await until(async () => (await left()).length === 0);
  expect(up.output()).not.toContain('deadlock');
});
