import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { temporaryDirectory } from './leftovers';

const SCRIPT = join(__dirname, 'module-cache.cjs');
const APPS = ['api', 'worker', 'fanout', 'delivery'];
/**
 * Most processes end before optimising their code would pay, so only the hottest is optimised. The
 * cache holds only under the flags that it was made with. Later versions of V8 lack this one.
 */
const V8_FLAGS = process.versions.node.startsWith('20.') ? ['--interrupt-budget=2000000'] : [];

/** Fills a cache with the packages of this build, and gives its path for TEST_MODULE_CACHE. */
export async function prepareFastStarts(main: string): Promise<string> {
  const file = join(temporaryDirectory(), 'modules');
  const entries = ['up', ...APPS.map((app) => `apps/${app}`)];
  await promisify(execFile)(
    process.execPath,
    [...V8_FLAGS, SCRIPT, ...entries.map((entry) => join(dirname(main), 'run', entry))],
    { env: { ...process.env, TEST_MODULE_CACHE: file } },
  );
  return file;
}

/** Options for Node that save 40% of the CPU that loading Hookjet takes. None outside Jest. */
export const fastStartArgs = (): string[] =>
  process.env.TEST_MODULE_CACHE ? [...V8_FLAGS, '--require', SCRIPT] : [];
