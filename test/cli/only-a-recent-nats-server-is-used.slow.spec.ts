import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { isAtLeast, OLDEST_NATS } from '@hookjet/settings';
import { findNatsServer, obtainNatsRelease } from '../../apps/cli/src/servers';
import {
  closeLater,
  createDatabase,
  freePort,
  natsRelease,
  runHookjet,
  sharedHookjet,
  type Stack,
  startApp,
  startStack,
  temporaryDirectory,
  until,
} from '../support';
import { search } from '../support/server';

const FREE_PORTS = { HOOKJET_HTTP_PORT: '0', HOOKJET_GRPC_PORT: '0', HOOKJET_OPS_PORT: '0' };

/** A program that only says its version, in a folder of its own. */
function programSaying(version: string, folder = temporaryDirectory()): string {
  const path = join(folder, 'nats-server');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `#!/bin/sh\necho nats-server: v${version}\n`, { mode: 0o755 });
  return path;
}

describe('an older server', () => {
  let stack: Stack;
  beforeAll(async () => {
    stack = await startStack({}, { nats: { release: 'old' } });
  });

  it.each(['migrate', 'up', 'api', 'fanout', 'delivery'])(
    'is refused by hookjet %s, with the way out and nothing changed',
    async (command) => {
      const { code, stderr } = await stack.run([command], FREE_PORTS);
      expect(code).toBe(1);
      expect(stderr).toMatch(/^hookjet: .*nats-server 2\.9\.10.*Upgrade it to 2\.10\.27.*\n$/);
      expect(await stack.query(`select from pg_tables where schemaname = 'public'`)).toEqual([]);
    },
  );

  it('is not used by an app that started while it was away', async () => {
    await stack.nats.stop();
    const app = await startApp('fanout', stack.env, { waitFor: 'alive' });
    await stack.nats.start();

    await until(() => app.output().includes('Upgrade it to 2.10.27'));
    expect((await app.ops('/readyz')).body.not_ready).toContain('nats');
    const connection = await stack.nats.connect();
    expect((await (await connection.jetstreamManager()).getAccountInfo()).streams).toBe(0);
    await connection.close();
  });

  it('is passed over on PATH', async () => {
    const up = await startApp('up', {
      PATH: [dirname((await natsRelease('old')).path), process.env.PATH].join(delimiter),
      HOOKJET_DATABASE_URL: await createDatabase(sharedHookjet().databaseUrl),
      HOOKJET_OPERATOR_KEY: sharedHookjet().operatorKey,
      HOOKJET_PARTITIONS: '1',
    });
    const { version } = (await up.api.get('/v1/status')).body.broker;
    expect([version, isAtLeast(version, OLDEST_NATS)]).toEqual([version, true]);
    await up.stop();
  });

  it('is refused as HOOKJET_NATS_SERVER_BIN', async () => {
    const env = { ...FREE_PORTS, HOOKJET_NATS_SERVER_BIN: programSaying('2.10.26') };
    expect(await runHookjet(['up'], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/names version 2\.10\.26.*Unset it/),
    });
  });
});

it.each([
  ['2.11.14', false],
  ['2.11.15', true],
  ['2.12.5', false],
  ['2.12.6', true],
])('%s on PATH is chosen only if it checks trace headers: %s', async (version, chosen) => {
  const path = programSaying(version);
  const { PATH } = process.env;
  process.env.PATH = [dirname(path), PATH].join(delimiter);
  const found = await findNatsServer({
    ...search,
    settings: { ...search.settings, natsServerBin: undefined },
  }).finally(() => (process.env.PATH = PATH));
  expect(found.path === path).toBe(chosen);
});

describe("the makers' release, from a stand-in for their site", () => {
  const RELEASE = { version: OLDEST_NATS, suite: 'unused' };
  const name = `nats-server-v${OLDEST_NATS}-linux-${process.arch.replace('x64', 'amd64')}`;
  const files = new Map<string, string | Buffer>();
  let archive: Buffer;
  let checksums: string;
  let url: string;
  let cacheDir: string;

  const publish = (file: string, content: string | Buffer) =>
    files.set(`/v${OLDEST_NATS}/${file}`, content);
  const obtain = () =>
    obtainNatsRelease(
      { settings: { ...search.settings, cacheDir, natsDownloadUrl: url }, say: () => undefined },
      RELEASE,
    );

  beforeAll(async () => {
    process.env.no_proxy = '127.0.0.1';
    const work = temporaryDirectory();
    programSaying(OLDEST_NATS, join(work, name));
    execFileSync('tar', ['-czf', 'archive', name], { cwd: work });
    archive = readFileSync(join(work, 'archive'));
    const sum = createHash('sha256').update(archive).digest('hex');
    checksums = `${'0'.repeat(64)}  ${name}.deb\r\n${sum}  ${name}.tar.gz\r\n`;

    const port = await freePort();
    const site = createServer(({ url: path = '' }, response) => {
      // Their site sends every download on to a store of files.
      if (!path.startsWith('/store')) response.writeHead(302, { location: `/store${path}` });
      const file = files.get(path.slice('/store'.length));
      if (!response.headersSent) response.statusCode = file === undefined ? 404 : 200;
      response.end(file);
    }).listen(port, '127.0.0.1');
    closeLater(() => site.close());
    url = `http://127.0.0.1:${port}`;
  });

  beforeEach(() => {
    cacheDir = temporaryDirectory();
    publish('SHA256SUMS', checksums);
    publish(`${name}.tar.gz`, archive);
  });

  it('is unpacked into the cache, once, also by two at a time', async () => {
    const [first, second] = await Promise.all([obtain(), obtain()]);
    files.clear();
    expect([second, await obtain()]).toEqual([first, first]);
    expect(execFileSync(first.path, { encoding: 'utf8' })).toContain(OLDEST_NATS);
    expect(readdirSync(cacheDir)).toEqual([`nats-server-${OLDEST_NATS}`]);
  });

  it.each([
    ['does not match its checksum', () => publish(`${name}.tar.gz`, archive.subarray(1))],
    ['SHA256SUMS does not list', () => publish('SHA256SUMS', '<html>Sign in</html>')],
    ['SHA256SUMS was answered with 404', () => files.clear()],
  ])('is refused, and nothing is kept: %s', async (reason, spoil) => {
    spoil();
    await expect(obtain()).rejects.toThrow(new RegExp(`${reason}.*HOOKJET_NATS_SERVER_BIN`));
    expect(readdirSync(cacheDir)).toEqual([]);
  });
});
