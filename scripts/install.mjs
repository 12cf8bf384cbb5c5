import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.mjs';

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

/** A package may call itself "v1.2.3", which the lockfile records without the "v". */
const versionAt = (path) => readJson(join(path, 'package.json'))?.version.replace(/^v/, '');

function isInstalled() {
  // npm writes this last, so an install that was cut off lacks it.
  if (!existsSync('node_modules/.package-lock.json')) return false;
  const { packages } = readJson('package-lock.json');
  const { dependencies, devDependencies } = packages[''];
  return Object.keys({ ...dependencies, ...devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((path) => versionAt(path) === packages[path].version);
}

export function installIfStale() {
  if (isInstalled()) return;
  // `npm install -g .` and `npm pack --dry-run` leave their own options in the environment.
  const here = [
    '--global=false',
    '--location=project',
    `--prefix=${process.cwd()}`,
    '--dry-run=false',
  ];
  const quiet = ['--no-audit', '--no-fund', '--loglevel=error'];
  run('Installing packages', 'npm', ['ci', '--include=dev', '--ignore-scripts', ...here, ...quiet]);
}
