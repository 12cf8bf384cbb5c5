import { join } from 'node:path';
import { type App, sharedHookjet, startApp, startHookjet, until } from '../support';
import { Link, linkTo } from '../support/link';
import { byWork, createOutbox, type TestOutbox } from '../support/outbox';
import { startPgBouncer } from '../support/pgbouncer';
import { createCustomer, numbers } from './customer';

const hookjet = sharedHookjet();
let outbox: TestOutbox;

beforeEach(async () => {
  outbox = await createOutbox(hookjet.databaseUrl);
});

const misses = (relay: App, peer: string): Promise<boolean> =>
  until(async () => (await relay.ops('/readyz')).body.not_ready.includes(peer));

test('killed between the answer and the delete, it sends nothing twice', async () => {
  const { event, upTo } = await createCustomer(hookjet.api);
  await outbox.insert(...numbers(5).map((n) => event(n)));
  const blocker = await outbox.begin();
  await blocker.query('select from hookjet_outbox for update');
  const relay = await outbox.startRelay(hookjet);
  const blocked = `from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await until(async () => (await outbox.query(`select ${blocked}`)).length > 0);

  await relay.kill();
  await outbox.query(`select pg_terminate_backend(pid, 30000) ${blocked}`);
  await blocker.query('delete from hookjet_outbox_lease; commit');
  expect(await outbox.count()).toBe(5);
  await outbox.insert(event(5));
  await relay.start();
  expect(await upTo(5)).toEqual(numbers(6));
});

test('through PgBouncer, another relay takes over from one that hangs, or stops', async () => {
  const { event, upTo } = await createCustomer(hookjet.api);
  const env = { HOOKJET_OUTBOX_URL: await startPgBouncer(outbox.url) };
  const relays = await Promise.all([0, 1].map(() => outbox.startRelay(hookjet, env)));
  const [first, second] = await byWork(relays);

  await outbox.insert(...numbers(50).map((n) => event(n)));
  first.freeze();
  await outbox.insert(event(50));
  await upTo(50);
  first.thaw();

  expect(await second.stop()).toBe(0);
  const held = 'select from hookjet_outbox_lease where holder like $1';
  expect(await outbox.query(held, [`%-${second.logs()[0].pid}-%`])).toEqual([]);
  await outbox.insert(event(51));
  expect(await upTo(51)).toEqual(numbers(52));
});

test('a relay whose API goes silent makes way, and one that loses its database comes back', async () => {
  const { event, upTo } = await createCustomer(hookjet.api);
  const toApi = await Link.to(Number(new URL(hookjet.url).port));
  const { url, links } = await linkTo(outbox.url);
  const first = await outbox.startRelay(hookjet, { HOOKJET_URL: `http://127.0.0.1:${toApi.port}` });
  await byWork([first]);
  const second = await outbox.startRelay(hookjet, { HOOKJET_OUTBOX_URL: url });

  toApi.cut();
  await outbox.insert(event(0));
  expect(await upTo(0)).toEqual([0]);
  await first.kill();

  links[0].refuse();
  await outbox.query(`select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid()`);
  await misses(second, 'outbox');
  await outbox.insert(event(1));
  links[0].mend();
  expect(await upTo(1)).toEqual([0, 1]);
  await until(() => second.isReady());
});

test("beside a local `up`, it needs only its database, and learns the API's limits", async () => {
  const limits = { HOOKJET_MAX_BATCH_EVENTS: '3', HOOKJET_MAX_BATCH_BYTES: '4KB' };
  const up = await startHookjet({ ...limits, HOOKJET_PARTITIONS: '1' });
  const { event, upTo } = await createCustomer(up.api);
  const relay = await startApp(
    'relay',
    {
      HOOKJET_OUTBOX_URL: outbox.url,
      HOOKJET_OPS_PORT: undefined,
      HOOKJET_DATA_DIR: join(up.directory, '.hookjet'),
      HOOKJET_OPERATOR_KEY: up.operatorKey,
    },
    { waitFor: 'nothing' },
  );
  await until(() => relay.output().includes('This relay is at work'));
  expect(relay.logs()[0].ops).toMatch(/^127\.0\.0\.1:(?!8472$)\d+$/);

  await up.stop();
  const sized = (n: number): object => event(n, { text: 'x'.repeat(n < 10 ? 0 : 1500) });
  await outbox.insert(event(-1, { text: 'x'.repeat(20_000) }), ...numbers(20).map(sized));
  await until(() => relay.output().includes('ECONNREFUSED'));
  await up.start();

  expect(await upTo(19)).toEqual(numbers(20));
  await until(async () => (await outbox.count()) === 1);
  expect(await outbox.query('select queue, cause from hookjet_outbox')).toEqual([
    { queue: 'stuck', cause: expect.stringMatching(/^PAYLOAD_TOO_LARGE/) },
  ]);
});
