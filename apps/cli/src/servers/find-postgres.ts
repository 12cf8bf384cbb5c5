import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../failure';
import { libraryPath, unpackFromApt } from './debian';
import {
  cacheFolder,
  chosenProgram,
  fromHomebrew,
  hasCommand,
  onPath,
  programAt,
  versionOf,
  type Program,
  type Search,
} from './programs';
import { reasonOf } from './unpack';

const SETTING = 'HOOKJET_POSTGRES_BIN_DIR';

/** Finds the directory of Postgres's programs, of this major version if one is given. */
export async function findPostgres(search: Search, major?: string): Promise<Program> {
  const { postgresBinDir } = search.settings;
  const { path, env } = postgresBinDir
    ? chosenProgram(SETTING, join(postgresBinDir, 'postgres'))
    : await findOrFetch(search, major);
  return { path: dirname(path), env };
}

async function findOrFetch(search: Search, major: string | undefined): Promise<Program> {
  const debianPackage = major ? `postgresql-${major}` : 'postgresql';
  const formula = `postgresql@${major ?? 17}`;
  const root = cacheFolder(search, debianPackage);
  const accepts = (program: Program): boolean =>
    [program.path, join(dirname(program.path), 'initdb')].every(existsSync) &&
    (!major || versionOf(program).split('.')[0] === major);
  const cached = (): Program | undefined =>
    debianLocations(root)
      .map(programAt)
      .map(({ path, env }) => ({ path, env: { ...env, LD_LIBRARY_PATH: libraryPath(root) } }))
      .find(accepts);

  let found =
    [...onPath('postgres'), ...debianLocations('/')].map(programAt).find(accepts) ?? cached();
  if (!found && hasCommand('apt-get')) {
    search.say(`Fetching ${debianPackage} with apt into ${root}; nothing is installed`);
    await unpackFromApt(debianPackage, root).catch((error: unknown) => {
      throw new Failure(
        `${debianPackage} could not be fetched (${reasonOf(error)}). ` +
          `Run: sudo apt-get install ${debianPackage}`,
      );
    });
    found = cached();
  } else if (!found && hasCommand('brew')) {
    found = fromHomebrew(search, { formula, name: 'postgres' }, accepts);
  }
  if (found) return found;
  throw new Failure(
    `postgres was not found. Install it (sudo apt-get install ${debianPackage}, or ` +
      `brew install ${formula}), or set ${SETTING}`,
  );
}

/** Where Debian's packages put the server under a root directory, newest first. */
function debianLocations(root: string): string[] {
  const versions = join(root, 'usr/lib/postgresql');
  return (existsSync(versions) ? readdirSync(versions) : [])
    .sort((a, b) => Number(b) - Number(a))
    .map((major) => join(versions, major, 'bin/postgres'));
}
