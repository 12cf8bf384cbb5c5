import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Settings } from '@hookjet/settings';
import { Failure } from '../failure';

export interface Program {
  path: string;
  env: NodeJS.ProcessEnv;
}

export interface Search {
  settings: Pick<Settings, 'cacheDir' | 'natsServerBin' | 'natsDownloadUrl' | 'postgresBinDir'>;
  /** Tells the person waiting what is being fetched. */
  say: (line: string) => void;
}

/** A server is given none of our environment, which holds keys. */
export const programAt = (path: string): Program => ({ path, env: { PATH: process.env.PATH } });

export const onPath = (name: string): string[] =>
  (process.env.PATH ?? '').split(delimiter).map((directory) => resolve(directory, name));

export const hasCommand = (name: string): boolean => onPath(name).some(existsSync);

/** Empty if the program is not there, or does not run. */
export function versionOf({ path, env }: Program): string {
  const { stdout } = spawnSync(path, ['--version'], { env, encoding: 'utf8' });
  return /\d+(\.\d+)*/.exec(stdout ?? '')?.[0] ?? '';
}

/** The program that a setting names. */
export function chosenProgram(setting: string, file: string): Program {
  if (!existsSync(file)) throw new Failure(`${setting}: there is no ${file}`);
  return programAt(resolve(file));
}

export function cacheFolder({ settings }: Search, name: string): string {
  return resolve(settings.cacheDir ?? defaultCacheDir(), name);
}

/** Root's home is closed to the user that Postgres runs as. */
function defaultCacheDir(): string {
  if (process.getuid?.() === 0) return '/var/cache/hookjet';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'hookjet');
}

/** Installs the formula, which also upgrades it, unless its program will do already. */
export function fromHomebrew(
  { say }: Search,
  { formula, name }: { formula: string; name: string },
  accepts: (program: Program) => boolean,
): Program | undefined {
  const prefix = execFileSync('brew', ['--prefix'], { encoding: 'utf8' }).trim();
  const program = programAt(join(prefix, 'opt', formula, 'bin', name));
  if (accepts(program)) return program;
  say(`Running brew install ${formula}`);
  spawnSync('brew', ['install', formula], { stdio: ['ignore', 2, 2] });
  return accepts(program) ? program : undefined;
}
