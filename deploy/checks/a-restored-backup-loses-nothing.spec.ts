import { cpSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { findPostgres } from '../../apps/cli/src/servers';
import {
  type App,
  closeLater,
  eventually,
  type Stack,
  startReceiver,
  startStack,
  until,
} from '../../test/support';
import { search } from '../../test/support/server';
import { run, scratchDirectory } from './support/tools';

// These are the steps of docs/backup.md, with the servers' own tools.

const scratch = scratchDirectory();
const dump = join(scratch.path, 'hookjet.dump');
const snapshot = join(scratch.path, 'jetstream');
let stack: Stack;
let api: App;
let workers: App[];

beforeAll(async () => {
  stack = await startStack({}, { postgres: {} });
  api = await stack.startApp('api');
  workers = await Promise.all([stack.startApp('fanout'), stack.startApp('delivery')]);
});

const stop = (apps: App[]) => Promise.all(apps.map((app) => app.stop()));
const start = (apps: App[]) => Promise.all(apps.map((app) => app.start()));
const store = () => join(stack.nats.nodes[0].directory, 'jetstream');

async function postgresTool(name: string, ...args: string[]) {
  const { path, env } = await findPostgres(search);
  const directory = dirname(realpathSync(join(path, 'postgres')));
  run(join(directory, name), [`--dbname=${stack.databaseUrl}`, ...args], { env });
}

const backUpPostgres = () => postgresTool('pg_dump', '--format=custom', `--file=${dump}`);

async function loseAndRestorePostgres() {
  await stack.query('drop schema public cascade; create schema public');
  await postgresTool('pg_restore', '--no-owner', '--single-transaction', dump);
}

/** As a volume snapshot would: the files at one instant, with no clean stop. */
async function backUpNats() {
  await stack.nats.freeze();
  cpSync(store(), snapshot, { recursive: true });
  await stack.nats.thaw();
}

async function loseAndRestoreNats() {
  await stack.nats.kill();
  await stack.nats.wipe();
  cpSync(snapshot, store(), { recursive: true });
  await stack.nats.start();
}

/** An endpoint that fails until it is mended, with retries that never run out. */
async function brokenCustomer() {
  const receiver = await startReceiver({ reply: 500 });
  closeLater(() => receiver.close());
  const workspace = await api.api.createWorkspace({
    profile: { retry: { delays: ['3s'], repeat_last: true } },
  });
  const { secret } = await workspace.createEndpoint({ url: receiver.url });

  async function queueRetries(count: number) {
    const ids = await workspace.publishMany(count);
    await until(async () => {
      const tried = (await workspace.deliveries()).filter((each) => each.attempt_count > 0);
      return ids.every((id) => tried.some((each) => each.event_id === id));
    });
    return ids;
  }

  function mend() {
    receiver.requests.length = 0;
    receiver.replyWith(200);
  }

  async function expectDelivered(ids: string[]) {
    await eventually(async () => {
      const logged = await workspace.deliveries({ state: 'succeeded' });
      expect(logged.map((each) => each.event_id).sort()).toEqual([...ids].sort());
    });
    const verifier = new Webhook(secret);
    const received = receiver.requests.map(({ text, headers }) => verifier.verify(text, headers));
    expect(new Set(received.map(({ id }) => id))).toEqual(new Set(ids));
  }

  return { workspace, queueRetries, mend, expectDelivered };
}

test('with both stores lost, waiting retries and unread events are delivered', async () => {
  const customer = await brokenCustomer();
  const waiting = await customer.queueRetries(10);

  await stop(workers);
  await backUpPostgres();
  const unread = await customer.workspace.publishMany(10);
  await backUpNats();

  await api.stop();
  await loseAndRestorePostgres();
  await loseAndRestoreNats();
  customer.mend();
  await start([api, ...workers]);

  await customer.expectDelivered([...waiting, ...unread]);
});

test('with only Postgres lost, the log catches up, and later endpoints are gone', async () => {
  const customer = await brokenCustomer();
  const before = await customer.queueRetries(5);
  await backUpPostgres();
  const after = await customer.queueRetries(5);
  const latecomer = await brokenCustomer();
  await latecomer.queueRetries(5);

  await stop([api, ...workers]);
  await loseAndRestorePostgres();
  customer.mend();
  await start([api, ...workers]);

  await customer.expectDelivered([...before, ...after]);
  expect((await api.api.get(latecomer.workspace.path)).status).toBe(404);
  await until(async () => (await workers[1].metric('hookjet_backlog_deliveries')) === 0);
});

test('with NATS lost for good, what the log shows as unfinished can be retried', async () => {
  const customer = await brokenCustomer();
  const waiting = await customer.queueRetries(5);

  await stack.nats.kill();
  await stack.nats.wipe();
  customer.mend();
  await stack.nats.start();
  await until(() => api.metric('hookjet_streams_lost_total'));

  for (const { id } of await customer.workspace.deliveries()) {
    const path = `${customer.workspace.path}/deliveries/${id}/retry`;
    await until(async () => (await api.api.post(path)).status !== 503);
  }
  await customer.expectDelivered(waiting);
});
