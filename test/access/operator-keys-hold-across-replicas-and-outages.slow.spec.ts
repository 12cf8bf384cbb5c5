import { type App, type Stack, startStack, succeeded, until } from '../support';
import { SignedIn, signIn } from '../support/console-session';

let stack: Stack;
let one: App;
let other: App;

beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1' }, { postgres: {} });
  one = await stack.startApp('api', {}, { args: ['--no-worker'] });
  other = await stack.startApp('api', {}, { args: ['--no-worker'] });
});

test('a key works at once on another replica, and stops there at once when it is deleted', async () => {
  const ws = await one.api.createWorkspace();
  for (let round = 0; round < 10; round++) {
    const key = await one.api.createOperator('admin');
    const there = other.api.as(key.token);
    const page = await signIn(there);
    expect((await there.post('/v1/events', ws.event())).status).toBe(202);
    // It hears nothing of the deletion until the requests are already waiting for it.
    other.freeze();
    await succeeded(one.api.delete(`/v1/operator-keys/${key.id}`));
    const answers = Promise.all([there.get(ws.path), page.get(ws.path)]);
    other.thaw();
    expect((await answers).map(({ status }) => status)).toEqual([401, 401]);
    expect((await there.post('/v1/events', ws.event())).status).toBe(401);
  }
});

test('while Postgres is away, a known key still publishes and reads the status', async () => {
  const ws = await one.api.createWorkspace();
  const { api } = await one.api.createOperator('admin');
  await succeeded(api.post('/v1/events', ws.event()));
  await stack.postgres.stop();
  try {
    await until(async () => !(await succeeded(api.get('/v1/status'))).connections.database);
    expect((await api.post('/v1/events', ws.event())).status).toBe(202);
    expect((await api.as('hjo_unknown').get('/v1/status')).status).toBeGreaterThan(400);
  } finally {
    await stack.postgres.start();
    await until(async () => (await one.isReady()) && (await other.isReady()));
    await until(() => succeeded(other.api.get(ws.path)));
  }
});

test('suspending and resuming are in the audit log once each', async () => {
  for (const action of ['suspend', 'suspend', 'resume', 'resume'])
    await until(() => succeeded(one.api.post(`/v1/${action}`)));
  const entries = await one.api.list('/v1/audit-log', { target_id: 'installation' });
  expect(entries.map(({ action }) => action)).toEqual([
    'installation.resumed',
    'installation.suspended',
  ]);
});

test("a new root key ends the old one's sessions, and the setting turns the console off", async () => {
  const { token } = await one.api.createOperator('admin');
  const [root, named] = [await signIn(other.api), await signIn(other.api.as(token))];
  await other.restart({ HOOKJET_OPERATOR_KEY: 'another-root-key-of-at-least-32-characters' });
  expect([(await root.get('/v1/status')).status, (await named.get('/v1/status')).status]).toEqual([
    401, 200,
  ]);

  await other.restart({ HOOKJET_CONSOLE: 'off' });
  const api = other.api.as(token);
  expect((await api.get('/console/')).status).toBe(404);
  expect((await api.post('/v1/console/session')).body.code).toBe('CONSOLE_OFF');
  expect((await api.post('/v1/console/sign-in-links')).body.code).toBe('CONSOLE_OFF');
  expect((await new SignedIn(other.url, named.cookie).get('/v1/status')).status).toBe(401);
  expect((await api.get('/v1/status')).status).toBe(200);
});
