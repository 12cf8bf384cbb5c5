import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TABLES } from '@hookjet/storage';
import {
  type Hookjet,
  type Receiver,
  type Stack,
  startHookjet,
  startReceiver,
  startStack,
  temporaryDirectory,
  until,
  type Workspace,
} from '../support';

let hookjet: Hookjet;
let empty: Stack;
let receiver: Receiver;
let ws: Workspace;
let folder: string;

beforeAll(async () => {
  receiver = await startReceiver({ reply: 500 });
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  const { HOOKJET_SECRETS_KEY } = hookjet.env;
  empty = await startStack({
    HOOKJET_SECRETS_KEY,
    HOOKJET_PARTITIONS: '1',
    HOOKJET_LEASE_TTL: '2s',
  });
  ws = await hookjet.api.createWorkspace({
    profile: { retry: { delays: ['1s'], repeat_last: true } },
  });
  await ws.createEndpoint({ url: receiver.url });
  await ws.publish();
  await ws.waitForDelivery({ state: 'failed' });
  folder = temporaryDirectory();
  expect(await hookjet.stack.run(['backup', folder])).toMatchObject({ code: 0 });
});

const refusal = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });

test('a backup has every table', async () => {
  const tables = await hookjet.query(`select relname from pg_class where not relispartition
    and relkind in ('r', 'p') and relnamespace = 'public'::regnamespace`);
  expect(tables.map(({ relname }) => relname).sort()).toEqual(
    [...TABLES, 'hookjet_migrations'].sort(),
  );
});

test('a backup needs an empty directory, and stores that belong together', async () => {
  expect(await hookjet.stack.run(['backup', folder])).toMatchObject(refusal('is not empty'));
  const unused = temporaryDirectory();
  const { HOOKJET_NATS_URL } = empty.env;
  expect(await hookjet.stack.run(['backup', unused], { HOOKJET_NATS_URL })).toMatchObject(
    refusal("none of Hookjet's streams"),
  );
  expect(readdirSync(unused)).toEqual([]);
});

test('a backup that is damaged or unfinished, or lacks its key, changes nothing', async () => {
  const copy = temporaryDirectory();
  cpSync(folder, copy, { recursive: true });
  const HOOKJET_SECRETS_KEY = randomBytes(32).toString('base64');
  expect(await empty.run(['restore', copy], { HOOKJET_SECRETS_KEY })).toMatchObject(
    refusal('Set HOOKJET_SECRETS_KEY'),
  );
  appendFileSync(join(copy, 'endpoints.tsv.gz'), 'x');
  expect(await empty.run(['restore', copy])).toMatchObject(refusal('damaged'));
  rmSync(join(copy, 'backup.json'));
  expect(await empty.run(['restore', copy])).toMatchObject(refusal('not a finished backup'));
  expect(await empty.query(`select from pg_tables where schemaname = 'public'`)).toEqual([]);
});

test('an installation that runs or has data is left alone, and an empty one is taken', async () => {
  expect(await hookjet.stack.run(['restore', folder])).toMatchObject(refusal('has workspaces'));
  const app = await empty.startApp('up');
  expect(await empty.run(['restore', folder])).toMatchObject(refusal('Stop every app'));
  await app.stop();
  expect(await empty.run(['restore', folder])).toMatchObject({ code: 0 });
  expect(await empty.query('select id from workspaces')).toEqual([{ id: ws.id }]);
});

test('a restored installation can be backed up before anything is published', async () => {
  const app = await empty.startApp('up');
  expect(await empty.run(['backup', temporaryDirectory()])).toMatchObject({ code: 0 });
  expect(app.output()).not.toContain('Warning');
  await app.stop();
});

test('streams that outlived their database are kept, and the log catches up', async () => {
  await ws.publish();
  await hookjet.stop();
  await hookjet.query('drop schema public cascade; create schema public');
  expect(await hookjet.stack.run(['restore', folder])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('were kept'),
  });
  receiver.replyWith(200);
  await hookjet.start();
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 2);
});
