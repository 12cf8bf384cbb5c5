import {
  createDatabase,
  type Env,
  freePort,
  query,
  runHookjet,
  sharedHookjet,
  startReceiver,
  uniqueName,
  until,
} from '../support';
import { createOutbox, type TestOutbox } from '../support/outbox';

const hookjet = sharedHookjet();
let outbox: TestOutbox;

beforeAll(async () => {
  outbox = await createOutbox(hookjet.databaseUrl);
  await outbox.insert((await hookjet.api.createWorkspace()).event());
});

afterEach(async () => expect(await outbox.count()).toBe(1));

const changed = (parts: Partial<URL>): string => Object.assign(new URL(outbox.url), parts).href;

async function readOnlyUrl(): Promise<string> {
  const username = uniqueName('reader').replace('-', '_');
  await outbox.query(`create role ${username} login password 'hidden';
    grant select on hookjet_outbox to ${username}`);
  return changed({ username, password: 'hidden' });
}

test.each<[string, () => Env | Promise<Env>, RegExp]>([
  ['no URL', () => ({ HOOKJET_OUTBOX_URL: undefined }), /HOOKJET_OUTBOX_URL must be set/],
  ['a malformed URL', () => ({ HOOKJET_OUTBOX_URL: 'mysql://hidden' }), /OUTBOX_URL must be a URL/],
  [
    'a wrong password',
    () => ({ HOOKJET_OUTBOX_URL: changed({ password: 'hidden' }) }),
    /HOOKJET_OUTBOX_URL .*password authentication failed/,
  ],
  [
    'no table',
    async () => ({ HOOKJET_OUTBOX_URL: await createDatabase(outbox.url) }),
    /"hookjet_outbox" does not exist.*--print-schema/,
  ],
  [
    'no right to delete',
    async () => ({ HOOKJET_OUTBOX_URL: await readOnlyUrl() }),
    /permission denied.*grant/,
  ],
  ['a wrong key', () => ({ HOOKJET_KEY: 'hidden' }), /401.*HOOKJET_KEY/],
  [
    'another server that accepts anything',
    async () => ({ HOOKJET_URL: (await startReceiver({ reply: 202 })).origin }),
    /answered 202.*HOOKJET_URL/,
  ],
])('%s ends it', async (_, settings, cause) => {
  const opsPort = String(await freePort());
  const env = { HOOKJET_OUTBOX_URL: outbox.url, HOOKJET_OPS_PORT: opsPort, ...(await settings()) };
  const { code, stdout, stderr } = await hookjet.run(['relay'], { env });

  expect(code).toBe(1);
  expect(stderr).toMatch(cause);
  expect(stdout + stderr).not.toContain('hidden');
});

test('an API that is not there is named, and waited for', async () => {
  const env = { HOOKJET_URL: `http://127.0.0.1:${await freePort()}` };
  const relay = await outbox.startRelay(hookjet, env, { waitFor: 'alive' });

  await until(() => /HOOKJET_URL.*ECONNREFUSED/.test(relay.output()));
  expect((await relay.ops('/readyz')).body.not_ready).toEqual(['api']);
  expect(await relay.metric('hookjet_relay_lag_rows')).toBe(1);
  expect(await relay.stop()).toBe(0);
});

test('the schema is printed with no settings, and is safe to run again', async () => {
  const { code, stdout } = await runHookjet(['relay', '--print-schema']);
  expect(code).toBe(0);

  const fresh = await createDatabase(outbox.url);
  for (const url of [fresh, outbox.url]) await query(url, stdout);
  expect(await query(fresh, 'select from hookjet_outbox')).toEqual([]);
});
