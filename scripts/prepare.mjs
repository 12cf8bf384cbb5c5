// Brings a checkout to the point where it runs: installs and builds, each only when it is stale.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { installIfStale } from './install.mjs';
import { run } from './run.mjs';

const SOURCES = ['apps', 'libs', 'package-lock.json', 'tsconfig.json', 'nest-cli.json'];
// The pages are built last, so a build that failed half-way never looks finished.
const OUTPUTS = ['dist/apps/cli/src/main.js', 'dist/portal/index.html', 'dist/portal/console.html'];

/** A directory's own time counts too: it is all that a deleted file leaves behind. */
function lastChange(path) {
  // Packing the SDK writes beside its sources.
  if (path === join('libs', 'client')) return lastChange(join(path, 'src'));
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
  installIfStale();
  if (!isBuilt()) run('Building', 'npm', ['run', '--silent', 'build']);
}
