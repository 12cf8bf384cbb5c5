import { linkFor } from '../portal/portal';
import {
  type Answer,
  type Api,
  type App,
  type Stack,
  startStack,
  until,
  type Workspace,
} from '../support';

const API_RATE_LIMIT = 2;
const API_BURST = 20 * API_RATE_LIMIT;

let stack: Stack;
let replicas: App[];
let api: Api;

const startApi = (env = {}): Promise<App> => stack.startApp('api', env, { args: ['--no-worker'] });

beforeAll(async () => {
  stack = await startStack({
    HOOKJET_PARTITIONS: '1',
    HOOKJET_API_RATE_LIMIT: `${API_RATE_LIMIT}`,
  });
  await stack.migrate();
  replicas = await Promise.all([startApi(), startApi()]);
  api = replicas[0].api;
});

/** How many of a batch the replica accepts. */
async function offer(replica: App, ws: Workspace, count: number): Promise<number> {
  const events = Array.from({ length: count }, () => ws.event());
  const { body } = await replica.api.post('/v1/events/batch', { events });
  return body.results.filter(({ error }) => !error).length;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** The function gives the most that a limit has allowed since this call, with a fifth to spare. */
function allowance(perSecond: number, burst: number): () => number {
  const start = Date.now();
  return () => 1.2 * (burst + (perSecond * (Date.now() - start)) / 1000);
}

test('a burst that meets both replicas at once is let in once', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 20 });
  const most = allowance(20, 200);
  const accepted = sum(await Promise.all(replicas.map((replica) => offer(replica, ws, 200))));
  expect(accepted).toBeGreaterThanOrEqual(200);
  expect(accepted).toBeLessThanOrEqual(most());
});

test('one replica may use all of the limit, and the other then has none left', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 20 });
  const most = allowance(20, 200);
  expect(await offer(replicas[1], ws, 200)).toBe(200);
  expect(200 + (await offer(replicas[0], ws, 200))).toBeLessThanOrEqual(most());
});

test('a steady flood, spread unevenly, gets the rate and no more', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 50 });
  const most = allowance(50, 500);
  let accepted = 0;
  // Well past the burst, which the limit's rate must then have made up for.
  const flood = async (replica: App): Promise<void> => {
    while (accepted < 600) {
      const count = await offer(replica, ws, 5);
      accepted += count;
    }
  };
  await Promise.all([0, 0, 0, 1].map((index) => flood(replicas[index])));
  expect(accepted).toBeLessThanOrEqual(most() / 1.1);
});

test('a replica that has just started knows what was spent, and can have the API limit off', async () => {
  const ws = await api.createWorkspace({ ingest_limit: 20 });
  const most = allowance(20, 200);
  let accepted = 0;
  let newcomer: App | undefined;
  const started = startApi({ HOOKJET_API_RATE_LIMIT: '0' }).then((app) => (newcomer = app));
  await until(async () => (accepted += await offer(replicas[0], ws, 200)) && newcomer);
  await started;
  expect(accepted + (await offer(newcomer, ws, 200))).toBeLessThanOrEqual(most());

  const { token } = await ws.createMember();
  const answers = await callMany([newcomer], token, `${ws.path}/endpoints`, 2 * API_BURST);
  expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
  await newcomer.kill();
});

function callMany(apps: App[], token: string, path: string, count: number): Promise<Answer[]> {
  return Promise.all(
    Array.from({ length: count }, (_, n) => apps[n % apps.length].api.as(token).get(path)),
  );
}

test('each key and portal link has its own limit on management calls, and the operator has none', async () => {
  const ws = await api.createWorkspace();
  const path = `${ws.path}/endpoints`;
  const member = await ws.createMember();
  for (const token of [member.token, (await linkFor(ws, member.id)).token]) {
    const most = allowance(API_RATE_LIMIT, API_BURST);
    const answers = await callMany(replicas, token, path, 3 * API_BURST);
    const refused = answers.filter(({ status }) => status !== 200);
    expect(answers.length - refused.length).toBeGreaterThanOrEqual(API_BURST);
    expect(answers.length - refused.length).toBeLessThanOrEqual(most());
    for (const { status, body, headers } of refused)
      expect([status, body.code, Number(headers['retry-after']) >= 1]).toEqual([
        429,
        'RATE_LIMITED',
        true,
      ]);
  }
  const operator = await callMany(replicas, replicas[0].operatorKey, path, 2 * API_BURST);
  expect(operator.filter(({ status }) => status !== 200)).toEqual([]);

  // The command line waits where it is told to.
  const env = { HOOKJET_KEY: member.token };
  const command = replicas[0].run(['endpoints', 'list', ws.id], { env });
  await callMany(replicas, member.token, path, API_BURST);
  expect((await command).code).toBe(0);
});

test("a provider's routes count too, and refuse in the provider's shape", async () => {
  const ws = await api.createWorkspace({ profile: 'syncwords' });
  const { token } = await ws.createMember({ admin: true });
  const refused = await until(async () =>
    (await callMany(replicas, token, '/compat/syncwords/webhooks', API_BURST)).find(
      ({ status }) => status !== 200,
    ),
  );
  expect([refused.status, refused.body.error.code]).toEqual([429, 'RATE_LIMITED']);
  expect(Number(refused.headers['retry-after'])).toBeGreaterThanOrEqual(1);
});
