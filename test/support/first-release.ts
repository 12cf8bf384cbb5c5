import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../apps/cli/src/servers/programs';
import { run, unpackInto } from '../../apps/cli/src/servers/unpack';
import { PROJECT_ROOT } from './command';
import { search } from './server';

export const FIRST_RELEASE = 'afadd9441e00d6b0d38b3149b8a5f528e3dff9be';

/** For the `beforeAll` that may have to install and build it. */
export const BUILD_TIMEOUT_MS = 900_000;

export interface ReleasedBuild {
  /** A checkout with its packages installed. */
  root: string;
  /** Its `hookjet` command, for the `main` option of `startApp` and `runHookjet`. */
  main: string;
}

async function requireInHistory(commit: string): Promise<void> {
  await run(PROJECT_ROOT, 'git', 'cat-file', '-e', `${commit}^{commit}`).catch((cause: unknown) => {
    throw new Error(
      `This test builds the release from commit ${commit}, which this checkout's history lacks. ` +
        'Run it in a full clone; `git fetch --unshallow` completes a shallow one.',
      { cause },
    );
  });
}

/** The release as its own sources and lockfile make it. It is built once, into Hookjet's cache. */
export async function buildFirstRelease(): Promise<ReleasedBuild> {
  const root = cacheFolder(search, `release-${FIRST_RELEASE.slice(0, 7)}`);
  if (!existsSync(root)) {
    await requireInHistory(FIRST_RELEASE);
    search.say(`Building the first release into ${root}`);
    await unpackInto(root, async (work, unpacked) => {
      const archive = join(work, 'sources.tar');
      await run(PROJECT_ROOT, 'git', 'archive', '--output', archive, FIRST_RELEASE);
      await run(unpacked, 'tar', '-xf', archive, '--no-same-owner');
      // It installs and builds, and pays no heed to the options of the npm that runs the tests.
      await run(unpacked, process.execPath, 'scripts/prepare.mjs');
    });
  }
  return { root, main: join(root, 'dist/apps/cli/src/main.js') };
}
