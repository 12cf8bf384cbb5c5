import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Settings } from '@hookjet/settings';
import { Failure } from '../failure';
import { libraryPath, unpackFromApt } from './debian';

export interface Program {
  path: string;
  env: NodeJS.ProcessEnv;
}

export interface Search {
  settings: Pick<Settings, 'cacheDir' | 'natsServerBin' | 'postgresBinDir'>;
  /** Tells the person waiting what is being fetched. */
  say: (line: string) => void;
}

interface Wanted {
  name: string;
  debianPackage: string;
  brewFormula: string;
  /** What to set instead, for someone who has neither package manager. */
  setting: string;
  /** Where Debian's package puts it, under a root directory. */
  under(root: string): string[];
  accepts(file: string, env: NodeJS.ProcessEnv): boolean;
}

const onPath = (name: string): string[] =>
  (process.env.PATH ?? '').split(delimiter).map((directory) => resolve(directory, name));

const versionOf = (file: string, env: NodeJS.ProcessEnv): string | undefined =>
  /\d+(?=[.a-z])/.exec(spawnSync(file, ['--version'], { env, encoding: 'utf8' }).stdout ?? '')?.[0];

export async function findNatsServer(search: Search): Promise<Program> {
  return find(search, search.settings.natsServerBin, {
    name: 'nats-server',
    debianPackage: 'nats-server',
    brewFormula: 'nats-server',
    setting: 'HOOKJET_NATS_SERVER_BIN',
    under: (root) => ['usr/sbin', 'usr/bin'].map((bin) => join(root, bin, 'nats-server')),
    accepts: () => true,
  });
}

/** Finds the directory of Postgres's programs, of this major version if one is given. */
export async function findPostgres(search: Search, version?: string): Promise<Program> {
  const { postgresBinDir } = search.settings;
  const { path, env } = await find(search, postgresBinDir && join(postgresBinDir, 'postgres'), {
    name: 'postgres',
    debianPackage: version ? `postgresql-${version}` : 'postgresql',
    brewFormula: `postgresql@${version ?? 17}`,
    setting: 'HOOKJET_POSTGRES_BIN_DIR',
    under: (root) => {
      const versions = join(root, 'usr/lib/postgresql');
      return (existsSync(versions) ? readdirSync(versions) : [])
        .sort((a, b) => Number(b) - Number(a))
        .map((major) => join(versions, major, 'bin/postgres'));
    },
    accepts: (file, env) =>
      existsSync(join(dirname(file), 'initdb')) && (!version || versionOf(file, env) === version),
  });
  return { path: dirname(path), env };
}

async function find(search: Search, chosen: string | undefined, wanted: Wanted): Promise<Program> {
  const env = { PATH: process.env.PATH };
  if (chosen !== undefined) {
    if (!existsSync(chosen)) throw new Failure(`${wanted.setting}: there is no ${chosen}`);
    return { path: resolve(chosen), env };
  }
  const pick = (files: string[], env: NodeJS.ProcessEnv): Program | undefined => {
    const path = files.find((file) => existsSync(file) && wanted.accepts(file, env));
    return path === undefined ? undefined : { path, env };
  };
  const root = resolve(search.settings.cacheDir ?? defaultCacheDir(), wanted.debianPackage);
  const cached = (): Program | undefined =>
    pick(wanted.under(root), { ...env, LD_LIBRARY_PATH: libraryPath(root) });

  let found = pick([...onPath(wanted.name), ...wanted.under('/')], env) ?? cached();
  if (!found && onPath('apt-get').some(existsSync)) {
    search.say(`Fetching ${wanted.debianPackage} with apt into ${root}; nothing is installed`);
    await unpackFromApt(wanted.debianPackage, root);
    found = cached();
  } else if (!found && onPath('brew').some(existsSync)) {
    found = pick([fromHomebrew(wanted, search.say)], env);
  }
  if (found) return found;
  throw new Failure(
    `${wanted.name} was not found. Install it (sudo apt-get install ${wanted.debianPackage}, or ` +
      `brew install ${wanted.brewFormula}), or set ${wanted.setting}`,
  );
}

/** Root's home is closed to the user that Postgres runs as. */
function defaultCacheDir(): string {
  if (process.getuid?.() === 0) return '/var/cache/hookjet';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'hookjet');
}

function fromHomebrew({ name, brewFormula }: Wanted, say: Search['say']): string {
  const prefix = execFileSync('brew', ['--prefix'], { encoding: 'utf8' }).trim();
  const file = join(prefix, 'opt', brewFormula, 'bin', name);
  if (!existsSync(file)) {
    say(`Running brew install ${brewFormula}`);
    spawnSync('brew', ['install', brewFormula], { stdio: ['ignore', 2, 2] });
  }
  return file;
}
