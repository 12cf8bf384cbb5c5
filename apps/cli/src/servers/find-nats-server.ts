import { join } from 'node:path';
import { isAtLeast, OLDEST_NATS } from '@hookjet/settings';
import { Failure } from '../failure';
import { runsOtherSuites, unpackFromSuite } from './debian';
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

const NAME = 'nats-server';
const SETTING = 'HOOKJET_NATS_SERVER_BIN';
const WAY_OUT = `Put a current ${NAME} on PATH, or set ${SETTING} to ${OLDEST_NATS} or later`;

export interface NatsRelease {
  version: string;
  /** The Debian release that has this version, or a later one. */
  suite: string;
}

const FETCHED: NatsRelease = { version: OLDEST_NATS, suite: 'trixie' };

/** In these, a producer's trace header makes the server publish to any subject (CVE-2026-33249). */
const UNSAFE = [
  { from: '2.11.0', fixed: '2.11.15' },
  { from: '2.12.0', fixed: '2.12.6' },
];

function isSuitable(program: Program): boolean {
  const version = versionOf(program);
  const has = (other: string): boolean => isAtLeast(version, other);
  return has(OLDEST_NATS) && !UNSAFE.some(({ from, fixed }) => has(from) && !has(fixed));
}

/** Where Debian's package and the makers' archive put the program, under a root directory. */
const locations = (root: string): string[] =>
  ['usr/sbin', 'usr/bin', '.'].map((folder) => join(root, folder, NAME));

/** Finds a nats-server that is recent enough, and fetches one if there is none. */
export async function findNatsServer(search: Search): Promise<Program> {
  const { natsServerBin } = search.settings;
  if (natsServerBin !== undefined) return requireRecent(chosenProgram(SETTING, natsServerBin));

  const installed = [...onPath(NAME), ...locations('/')].map(programAt).find(isSuitable);
  if (installed) return installed;
  if (process.platform === 'linux') return obtainNatsRelease(search, FETCHED);
  const brewed =
    hasCommand('brew') && fromHomebrew(search, { formula: NAME, name: NAME }, isSuitable);
  if (brewed) return brewed;
  throw new Failure(`No recent ${NAME} was found. ${WAY_OUT}`);
}

/** A Linux build from the cache, where each version has a folder of its own, or else fetched. */
export async function obtainNatsRelease(search: Search, release: NatsRelease): Promise<Program> {
  const root = cacheFolder(search, `${NAME}-${release.version}`);
  const cached = (): Program | undefined =>
    locations(root)
      .map(programAt)
      .find((program) => isAtLeast(versionOf(program), release.version));
  const known = cached();
  if (known) return known;

  await fetchRelease(search, release, root).catch((error: unknown) => {
    throw new Failure(`${NAME} could not be fetched (${reasonOf(error)}). ${WAY_OUT}`);
  });
  const fetched = cached();
  if (fetched) return fetched;
  throw new Failure(`The ${NAME} in ${root} does not run, or is too old: delete it. ${WAY_OUT}`);
}

async function fetchRelease(search: Search, release: NatsRelease, root: string): Promise<void> {
  const { natsDownloadUrl } = search.settings;
  const { version, suite } = release;
  if (natsDownloadUrl === undefined && runsOtherSuites()) {
    search.say(`Fetching ${NAME} from Debian ${suite} into ${root}; nothing is installed`);
    return unpackFromSuite(NAME, suite, root);
  }
  search.say(`Fetching the release ${version} of ${NAME} into ${root}; nothing is installed`);
  const { unpackNatsRelease } = await import('./nats-download.js');
  return unpackNatsRelease(version, root, natsDownloadUrl);
}

function requireRecent(program: Program): Program {
  const version = versionOf(program);
  if (isAtLeast(version, OLDEST_NATS)) return program;
  throw new Failure(
    `${SETTING} names ${version ? `version ${version}` : 'a program that gives no version'}, and ` +
      `Hookjet needs ${NAME} ${OLDEST_NATS} or later. Unset it, and one is fetched`,
  );
}
