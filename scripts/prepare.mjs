// Brings a checkout to the point where it runs: installs and builds, each only when it is stale.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.mjs';

const SOURCES = ['apps', 'libs', 'package-lock.json', 'tsconfig.json', 'nest-cli.json'];
// The portal is built last, so a build that failed half-way never looks finished.
const OUTPUTS = ['dist/apps/cli/src/main.js', 'dist/portal/index.html'];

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

/** A directory's own time counts too: it is all that a deleted file leaves behind. */
function lastChange(path) {
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path) : [];
  const sources = inside.filter((name) => !/^node_modules$|^\.|\.spec\.tsx?$/.test(name));
  return Math.max(stats.mtimeMs, ...sources.map((name) => lastChange(join(path, name))));
}

function isBuilt() {
  const changedAt = Math.max(...SOURCES.map(lastChange));
  return OUTPUTS.every((file) => existsSync(file) && statSync(file).mtimeMs >= changedAt);
}

/**
 * Under `npm install -g git+...`, npm installs its temporary clone globally too, over the package
 * that it is still unpacking. No script can mend the result.
 */
function isGlobalInstallFromGit() {
  const { _PACOTE_NO_PREPARE_: preparing, npm_config_global, npm_config_location } = process.env;
  return preparing && (npm_config_global === 'true' || npm_config_location === 'global');
}

if (isGlobalInstallFromGit()) {
  console.error(
    'npm cannot build a package that it installs globally from git. Run: ' +
      'npm install -g "./$(npm pack --silent GIT_URL)"',
  );
  process.exit(1);
}

// An installed package has no sources, and is built already.
if (existsSync('apps')) {
  if (!isInstalled()) {
    // `npm install -g .` and `npm pack --dry-run` leave their own options in the environment.
    const here = [
      '--global=false',
      '--location=project',
      `--prefix=${process.cwd()}`,
      '--dry-run=false',
    ];
    const quiet = ['--no-audit', '--no-fund', '--loglevel=error'];
    run('Installing packages', 'npm', [
      'ci',
      '--include=dev',
      '--ignore-scripts',
      ...here,
      ...quiet,
    ]);
  }
  if (!isBuilt()) run('Building', 'npm', ['run', '--silent', 'build']);
}
