import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import {
  Api,
  runHookjet,
  startApp,
  startReceiver,
  until,
  type App,
  type Receiver,
} from '../support';

let up: App;
let api: Api;
let receiver: Receiver;

const dataFile = (name: string) => join(up.directory, '.hookjet', name);
const readJson = (name: string) => JSON.parse(readFileSync(dataFile(name), 'utf8'));
const postgresPid = () => parseInt(readFileSync(dataFile('postgres/data/postmaster.pid'), 'utf8'));

/** Whether the private servers of an `up`, as it announced them, still take connections. */
async function openPorts(running: { nats_url: string; database_url: string }) {
  const isOpen = (url: string) =>
    new Promise((resolve) => {
      const socket = connect(Number(new URL(url).port), '127.0.0.1');
      socket
        .on('error', () => resolve(false))
        .on('connect', () => resolve(Boolean(socket.destroy())));
    });
  return (await Promise.all([running.nats_url, running.database_url].map(isOpen))).filter(Boolean)
    .length;
}

function takenByGit(cwd: string): string[] {
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'core.excludesFile=', ...args], { cwd, encoding: 'utf8' });
  git('-c', 'init.defaultBranch=main', 'init', '--quiet');
  return git('ls-files', '--others', '--exclude-standard').trim().split('\n');
}

beforeAll(async () => {
  up = await startApp('up', { HOOKJET_ALLOW_NETWORKS: '127.0.0.0/8' });
  api = new Api(up.url, readJson('keys.json').operator_key);
  receiver = await startReceiver();
});
afterAll(() => receiver.close());

describe('hookjet up with nothing set', () => {
  it('keeps its generated keys from other users, and out of its log', () => {
    for (const name of ['keys.json', 'running.json', 'nats/nats.conf']) {
      expect(statSync(dataFile(name)).mode & 0o777).toBe(0o600);
    }
    const keys = readJson('keys.json');
    const names = 'operator_key secrets_key nats_token nats_producer_password postgres_password';
    for (const key of names.split(' ').map((name) => keys[name])) {
      expect(key.length).toBeGreaterThanOrEqual(32);
      expect(up.output()).not.toContain(key);
    }
  });

  it('makes a partition for each core', async () => {
    const expected = Math.min(16, Math.max(2, availableParallelism()));
    expect(await up.metric('hookjet_partitions')).toBe(expected);
  });

  it('keeps its data out of `git add .`', () => {
    writeFileSync(dataFile('keys.json.backup'), '');
    expect(takenByGit(up.directory)).toEqual(['output.log']);
  });

  it('is found by the other commands in its directory', async () => {
    const [list, migrate] = await Promise.all([
      runHookjet(['profiles', 'list'], { cwd: up.directory }),
      runHookjet(['migrate'], { cwd: up.directory }),
    ]);
    expect(list).toMatchObject({ code: 0, stdout: expect.stringContaining('standard') });
    expect(migrate).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date') });
  });

  it('does not send its key to another server', async () => {
    const env = { HOOKJET_URL: receiver.origin };
    const { code, stderr } = await runHookjet(['status'], { cwd: up.directory, env });
    expect([code, stderr]).toEqual([1, 'hookjet: HOOKJET_KEY must be set when HOOKJET_URL is\n']);
    expect(receiver.requests).toEqual([]);
  });

  it('turns a second one away in one line', async () => {
    const { code, stderr } = await runHookjet(['up'], { cwd: up.directory });
    expect(code).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`^hookjet: Another hookjet up \\(process ${up.pid}\\) is using .*\n$`),
    );
    expect(await up.isReady()).toBe(true);
  });

  it('starts a private server again when it dies', async () => {
    const first = postgresPid();
    process.kill(first, 'SIGKILL');
    await until(() => postgresPid() !== first);
    await until(
      async () => (await api.put('/v1/workspaces/later', { name: 'Later' })).status === 200,
    );
    await until(() => up.isReady());
    expect(up.logs()).toContainEqual(
      expect.objectContaining({ level: 'error', server: 'Postgres' }),
    );
  });

  it('keeps a waiting retry, with its count and due time, through kill -9', async () => {
    const profile = { retry: { delays: ['12s'], jitter: 0 } };
    const workspace = await api.createWorkspace({ profile });
    await workspace.createEndpoint({ url: receiver.url });
    receiver.replyWith([500, 200]);
    await workspace.publish();
    const waiting = await workspace.waitForDelivery({ state: 'failed' });
    // The log can be ahead of fan-out's bookmark, and a crash before that is saved repeats the event.
    await until(async () => {
      const partitions: Record<string, number>[] = (await api.get('/v1/status')).body.broker
        .partitions;
      return partitions.every(({ unread_events, open_packs }) => !unread_events && !open_packs);
    });
    const killed = readJson('running.json');

    await up.kill();
    await up.start();

    expect(await openPorts(killed)).toBe(0);
    const done = await workspace.waitForDelivery({ state: 'succeeded' });
    expect(done).toMatchObject({ id: waiting.id, attempt_count: 2 });
    expect(done.attempts.map(({ response_status }) => response_status)).toEqual([500, 200]);
    expect(receiver.requests).toHaveLength(2);
    expect(Date.parse(done.attempts[1].started_at)).toBeGreaterThanOrEqual(
      Date.parse(waiting.next_attempt_at),
    );
  });

  it('drains before its servers go, when Ctrl-C reaches its whole process group', async () => {
    const slow = await startReceiver({ reply: 'hang' });
    const workspace = await api.createWorkspace();
    await workspace.createEndpoint({ url: slow.url });
    await workspace.publish();
    await slow.waitFor(1);
    const running = readJson('running.json');

    process.kill(-(up.pid as number), 'SIGINT');
    await until(async () => (await up.ops('/readyz')).body.not_ready.includes('stopping'));
    expect((await up.ops('/healthz')).status).toBe(200);
    expect(await openPorts(running)).toBe(2);
    slow.release(200);

    expect(await up.exited).toBe(0);
    expect(await openPorts(running)).toBe(0);
    expect(existsSync(dataFile('running.json'))).toBe(false);

    // As an earlier release left it.
    rmSync(dataFile('.gitignore'), { force: true });
    await up.start();
    expect(takenByGit(up.directory)).toEqual(['output.log']);
    expect(await workspace.waitForDelivery({ state: 'succeeded' })).toMatchObject({
      attempt_count: 1,
    });
    expect(slow.requests).toHaveLength(1);
    await slow.close();
  });

  it('takes its servers with it when it is killed', async () => {
    const running = readJson('running.json');
    expect(await openPorts(running)).toBe(2);
    await up.kill();
    await until(async () => (await openPorts(running)) === 0);
  });
});
