import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { chown, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Client } from 'pg';
import { Failure } from '../failure';
import type { Program } from './programs';
import { INHERITED_DIRECTORY, ServerProcess } from './server-process';

const USER = 'hookjet';

/** For a log that is written in batches, all day. Commits are still flushed to disk. */
const CONFIG = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  shared_buffers: '256MB',
  // Rare checkpoints mean few whole pages in the write-ahead log.
  max_wal_size: '2GB',
  checkpoint_timeout: '15min',
  // Nothing replicates from a private server.
  wal_level: 'minimal',
  max_wal_senders: '0',
  random_page_cost: '1.1',
  // Compiling costs more than any of our queries, and needs LLVM.
  jit: 'off',
  log_checkpoints: 'off',
  // A failed statement may hold a customer's data.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
};

export interface PostgresOptions {
  /** The directory of `postgres` and `initdb`. */
  program: Program;
  directory: string;
  port: number;
  password: string;
  /** More of Postgres's configuration. */
  config?: Record<string, string>;
  /** More for `initdb`. */
  initArgs?: string[];
}

/** The major version that made the data in this directory, which only that version can read. */
export function versionOfData(directory: string): string | undefined {
  const file = join(directory, 'data', 'PG_VERSION');
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

export function privatePostgres(options: PostgresOptions): ServerProcess {
  const { program, port, password } = options;
  const directory = resolve(options.directory);
  const account = postgresAccount();
  const seenAs = account ? INHERITED_DIRECTORY : directory;
  const url = `postgres://${USER}:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;
  const config = Object.entries({ ...CONFIG, port, ...options.config });
  mkdirSync(directory, { recursive: true, mode: 0o700 });

  return new ServerProcess({
    name: 'Postgres',
    url,
    directory,
    file: join(program.path, 'postgres'),
    args: [
      '-D',
      `${seenAs}/data`,
      ...config.flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
    env: { ...program.env, LC_ALL: 'C', TZ: 'UTC' },
    ...account,
    signal: 'SIGINT',
    stopTimeoutMs: 60_000,
    answers: () => accepts(url),
    async prepare(run): Promise<void> {
      // We hold the lock, so this is left from a crash, and its process id may be another's now.
      await rm(join(directory, 'data', 'postmaster.pid'), { force: true });
      if (versionOfData(directory) !== undefined) return;

      // It is made under another name, so that an interrupted set-up leaves no half of a database.
      await rm(join(directory, 'new'), { recursive: true, force: true });
      const passwordFile = join(directory, 'password');
      await writeFile(passwordFile, password, { mode: 0o600 });
      for (const path of [directory, passwordFile]) {
        if (account) await chown(path, account.uid, account.gid);
      }
      await run(join(program.path, 'initdb'), [
        `--pgdata=${seenAs}/new`,
        `--username=${USER}`,
        `--pwfile=${seenAs}/password`,
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        '--no-locale',
        ...(options.initArgs ?? []),
      ]);
      await rm(passwordFile);
      await rename(join(directory, 'new'), join(directory, 'data'));
    },
  });
}

/** Postgres refuses to run as root. `nobody` comes first because it is there from the start. */
export function postgresAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const name = ['nobody', 'postgres'].find((user) => spawnSync('id', [user]).status === 0);
  if (name === undefined || process.platform !== 'linux') {
    throw new Failure('Postgres cannot run as root here: run this as an ordinary user');
  }
  const id = (flag: string): number =>
    Number(execFileSync('id', [flag, name], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function accepts(url: string): Promise<boolean> {
  const client = new Client({ connectionString: url, ssl: false, connectionTimeoutMillis: 5000 });
  try {
    await client.connect();
    await client.end();
    return true;
  } catch (error) {
    if ((error as { code?: string }).code !== '28P01') return false;
    throw new Failure('The private Postgres refuses the password in keys.json: restore that file');
  }
}
