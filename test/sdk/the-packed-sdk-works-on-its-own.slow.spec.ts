import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { PROJECT_ROOT, runHookjet, sharedHookjet, temporaryDirectory } from '../support';
import profile from './consumer/profile.json';

const hookjet = sharedHookjet();
const env = { HOOKJET_URL: hookjet.url, HOOKJET_KEY: hookjet.operatorKey };
const PEERS = ['@nestjs', '@grpc', '@types/node', 'rxjs'];

/** What it printed, whether or not it failed: the compiler's complaints then show in the test. */
function run(cwd: string, file: string, ...args: string[]): Promise<string> {
  return promisify(execFile)(file, args, { cwd, env: { ...process.env, ...env } }).then(
    ({ stdout, stderr }) => (stdout + stderr).trim(),
    (error) => `${error.message}${error.stdout}`,
  );
}

const TSC = join(PROJECT_ROOT, 'node_modules/typescript/bin/tsc');
const compile = (cwd: string, options: string): Promise<string> =>
  run(cwd, process.execPath, TSC, ...`--strict --target es2022 ${options}`.split(' '));

const alone = temporaryDirectory();
const withPeers = temporaryDirectory();

beforeAll(async () => {
  const sdk = join(PROJECT_ROOT, 'libs/client');
  await run(sdk, 'npm', 'pack', `--pack-destination=${alone}`);
  const [tarball] = readdirSync(alone);
  writeFileSync(join(alone, 'package.json'), '{"private": true}');
  const install = ['install', '--offline', '--no-audit', '--no-fund', `./${tarball}`];
  expect(await run(alone, 'npm', ...install)).toMatch(/^added 1 package in \w+$/);

  const name = await hookjet.api.createProfile(profile);
  const types = await runHookjet(['profiles', 'types', name], { env });
  expect(types.stderr).toBe('');
  writeFileSync(join(alone, 'catalog.ts'), types.stdout);
  cpSync(join(__dirname, 'consumer'), alone, { recursive: true });

  cpSync(alone, withPeers, { recursive: true });
  for (const peer of PEERS) {
    const place = join(withPeers, 'node_modules', peer);
    mkdirSync(dirname(place), { recursive: true });
    symlinkSync(join(PROJECT_ROOT, 'node_modules', peer), place);
  }
});

test('it compiles and runs as an ES module and as CommonJS, with no other package', async () => {
  for (const file of ['app.mts', 'app.cts']) cpSync(join(alone, 'app.ts'), join(alone, file));
  expect(await compile(alone, '--module node16 app.mts app.cts')).toBe('');
  const workspace = await hookjet.api.createWorkspace({ profile });
  for (const file of ['app.mjs', 'app.cjs']) {
    expect(
      await run(alone, process.execPath, file, hookjet.url, hookjet.operatorKey, workspace.id),
    ).toBe(`${file} invoice.paid,user:created MISSING_HEADER`);
  }
});

test('its types hold under bundler resolution and the strictest options', async () => {
  const strictest = '--exactOptionalPropertyTypes --noUncheckedIndexedAccess --noEmit';
  const bundler = '--module esnext --moduleResolution bundler';
  expect(await compile(alone, `${bundler} ${strictest} app.ts`)).toBe('');
});

test("its subpaths work beside Nest, under Nest's older resolution too", async () => {
  const options = '--module commonjs --moduleResolution node10 --skipLibCheck nest-app.ts';
  expect(await compile(withPeers, options)).toBe('');
  const workspace = await hookjet.api.createWorkspace({ profile });
  expect(
    await run(withPeers, process.execPath, 'nest-app.js', hookjet.grpcAddress, workspace.id),
  ).toBe('by-rest by-grpc');
});

test.each([
  ['@hookjet/sdk', '', withPeers],
  ['hookjet', '', PROJECT_ROOT],
  ['hookjet', '/client', PROJECT_ROOT],
])('an ES module finds every part of %s%s by name', async (name, root, cwd) => {
  const script = `
    import { HookjetClient, WebhookVerifier } from '${name}${root}';
    import { HookjetModule } from '${name}/nest';
    import { grpcClientOptions } from '${name}/grpc';
    const { options } = grpcClientOptions({ url: '127.0.0.1:1', key: 'k' });
    console.log(HookjetClient.name, WebhookVerifier.name, HookjetModule.name, options.package);`;
  expect(await run(cwd, process.execPath, '--input-type=module', '--eval', script)).toBe(
    'HookjetClient WebhookVerifier HookjetModule hookjet.v1',
  );
});

test('a profile with no catalog has no types', async () => {
  const { code, stderr } = await runHookjet(['profiles', 'types', 'standard'], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('has no catalog')]);
});
