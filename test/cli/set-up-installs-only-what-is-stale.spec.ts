import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROJECT_ROOT } from '../support/command';
import { temporaryDirectory } from '../support/leftovers';

const LOCK = {
  packages: { '': { dependencies: { only: '^1.2.0' } }, 'node_modules/only': { version: '1.2.3' } },
};

/** The npm commands that set-up runs in a built checkout, whose one package has this version. */
function npmCommandsWith(version: string, { finished = true } = {}): string[] {
  const cwd = temporaryDirectory();
  const files = {
    'bin/npm': '#!/bin/sh\necho "npm $1"',
    'node_modules/only/package.json': JSON.stringify({ version }),
    ...(finished && { 'node_modules/.package-lock.json': '{}' }),
    'package-lock.json': JSON.stringify(LOCK),
    'tsconfig.json': '',
    'nest-cli.json': '',
    'apps/main.ts': '',
    'libs/index.ts': '',
    'dist/apps/cli/src/main.js': '',
    'dist/portal/index.html': '',
    'dist/portal/console.html': '',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode: 0o755 });
  }
  const script = join(PROJECT_ROOT, 'scripts/prepare.mjs');
  const env = { PATH: join(cwd, 'bin') };
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd, env, encoding: 'utf8' });
  expect(status).toBe(0);
  return stderr.match(/^npm .*/gm) ?? [];
}

test.each([
  ['1.2.3', []],
  ['v1.2.3', []],
  ['1.2.2', ['npm ci']],
])('with 1.2.3 locked and %s installed, set-up runs %j', (version, commands) => {
  expect(npmCommandsWith(version)).toEqual(commands);
});

test('an install that was cut off is done again', () => {
  expect(npmCommandsWith('1.2.3', { finished: false })).toEqual(['npm ci']);
});
