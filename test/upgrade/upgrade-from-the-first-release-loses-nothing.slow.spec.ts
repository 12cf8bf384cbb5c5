import { findNatsServer, privateNats } from '../../apps/cli/src/servers';
import {
  type App,
  type CommandResult,
  eventIds,
  natsRelease,
  runHookjet,
  type Stack,
  startApp,
  startReceiver,
  startStack,
  succeeded,
  RunningCommand,
  until,
} from '../support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';
import { search, TestServer } from '../support/server';
import { createSurroundings } from '../support/surroundings';
import { UpgradeScenario } from './upgrade-scenario';

const TIMEOUT_MS = 240_000;
const FREE_PORTS = { HOOKJET_HTTP_PORT: '0', HOOKJET_GRPC_PORT: '0', HOOKJET_OPS_PORT: '0' };

let main: string;

beforeAll(async () => ({ main } = await buildFirstRelease()), BUILD_TIMEOUT_MS);

function expectRefusal({ code, stderr }: CommandResult): void {
  expect(stderr).toMatch(/first release is still running.*127\.0\.0\.1.*Stop every old/);
  expect(code).toBe(1);
}

async function startUpgraded(app: App, settings = {}): Promise<void> {
  app.upgrade();
  await app.start(settings);
}

/** Stops the stack's NATS, and starts one that is new enough on the same store and port. */
async function upgradeNats({ nats }: Stack): Promise<void> {
  await nats.stop();
  const [{ directory }] = nats.nodes;
  const { port, username: token } = new URL(nats.url);
  const program = await findNatsServer(search);
  const server = privateNats({ program, directory, port: Number(port), credentials: { token } });
  await new TestServer(server, directory).start();
}

// Each follows the steps in CHANGELOG.md, from the nats-server that the first release fetched.

test(
  'hookjet up is stopped, and started again on the same data directory',
  async () => {
    const { env } = await createSurroundings();
    const oldNats = { HOOKJET_NATS_SERVER_BIN: (await natsRelease('old')).path };
    const app = await startApp('up', { ...env, ...oldNats }, { main });
    const run = (command: string) => runHookjet([command], { env, cwd: app.directory });
    const scenario = new UpgradeScenario(app.api);
    await scenario.begin();
    expectRefusal(await run('migrate'));
    await scenario.holdEvents();

    expect(await app.stop()).toBe(0);
    scenario.mendReceivers();
    await startUpgraded(app, { HOOKJET_NATS_SERVER_BIN: process.env.HOOKJET_NATS_SERVER_BIN });

    await scenario.expectNothingLost();
    const log = await scenario.wholeLog();
    expect(await run('rebuild-log')).toMatchObject({ code: 0 });
    expect(await scenario.wholeLog()).toEqual(log);
    expect(await app.stop()).toBe(0);
  },
  TIMEOUT_MS,
);

test(
  'separate apps are stopped, NATS is upgraded, migrate runs, and the new apps start',
  async () => {
    const stack = await startStack({}, { nats: { release: 'old' } });
    expect(await runHookjet(['migrate'], { env: stack.env, main })).toMatchObject({ code: 0 });
    // A name in the URL takes the place of the one that the release gives its connections.
    const renamed = { HOOKJET_DATABASE_URL: `${stack.databaseUrl}?application_name=webhooks` };
    const apps = await Promise.all([
      startApp('api', stack.env, { main }),
      startApp('fanout', stack.env, { main }),
      startApp('delivery', { ...stack.env, ...renamed }, { main }),
    ]);
    const [api, fanout, delivery] = apps;
    const scenario = new UpgradeScenario(api.api);
    await scenario.begin();
    expectRefusal(await stack.run(['migrate']));
    expectRefusal(await stack.run(['up'], FREE_PORTS));
    await scenario.holdEvents();

    // Fan-out goes first here, so that the API leaves events that nothing has read.
    expect(await fanout.stop()).toBe(0);
    const accepted = await api.metric('hookjet_events_accepted_total');
    await until(async () => (await api.metric('hookjet_events_accepted_total')) > accepted + 5);
    expect(await api.stop()).toBe(0);
    const migration = new RunningCommand(['migrate', '--wait', '2m'], { env: stack.env });
    await until(() => migration.stdout.includes('first release is still running'));
    await migration.stop();
    expect(await delivery.stop()).toBe(0);
    scenario.mendReceivers();

    expect((await stack.run(['migrate', '--check'])).stderr).toContain('Upgrade it to 2.10.27');
    await upgradeNats(stack);
    expect(await stack.run(['migrate', '--check'])).toMatchObject({ code: 0 });
    // An app that starts too early, as the chart's do, takes nothing until the migration is done.
    api.upgrade();
    await api.start({}, 'alive');
    await until(() => api.output().includes('hookjet migrate'));
    expect(await api.isReady()).toBe(false);
    expect(await api.metric('hookjet_events_accepted_total')).toBe(0);
    await stack.migrate();
    await Promise.all([startUpgraded(fanout), startUpgraded(delivery)]);

    await scenario.expectNothingLost();
    expect(await stack.run(['migrate'])).toMatchObject({ code: 0 });
    await Promise.all(apps.map((app) => app.stop()));
  },
  TIMEOUT_MS,
);

// 2.9.10 hides a subject's second message from a new consumer once its third, and then its first,
// have been acked, if the stream has another subject.
test(
  'a retry that the old nats-server had stranded is sent',
  async () => {
    const { env } = await createSurroundings();
    const oldNats = { HOOKJET_NATS_SERVER_BIN: (await natsRelease('old')).path };
    const app = await startApp('up', { ...env, ...oldNats, HOOKJET_PARTITIONS: '1' }, { main });
    const retryAfter = (delay: string) =>
      succeeded(app.api.put('/v1/profiles/retrying', { retry: { delays: [delay] } }));
    await retryAfter('1h');
    const workspace = await app.api.createWorkspace({ profile: 'retrying' });
    const receiver = await startReceiver({ reply: [500, 500, 500, 500, 200] });
    await workspace.createEndpoint({ url: `${receiver.url}/other`, event_types: ['other'] });
    await workspace.createEndpoint({ url: receiver.url, event_types: ['thing.happened'] });
    await workspace.publish({ id: 'other', type: 'other' });
    await workspace.waitForDelivery({ event_id: 'other', state: 'failed' });
    for (const [id, delay] of Object.entries({ first: '12s', second: '30s', third: '2s' })) {
      await retryAfter(delay);
      await workspace.publish({ id });
      await workspace.waitForDelivery({ event_id: id, state: 'failed' });
    }
    await workspace.waitForDelivery({ event_id: 'first', state: 'succeeded' });
    expect(await app.stop()).toBe(0);
    expect(eventIds(receiver.requests.slice(4))).toEqual(['third', 'first']);

    await startUpgraded(app, { HOOKJET_NATS_SERVER_BIN: process.env.HOOKJET_NATS_SERVER_BIN });
    await workspace.waitForDelivery({ event_id: 'second', state: 'succeeded' });
    expect(await app.stop()).toBe(0);
  },
  TIMEOUT_MS,
);
