import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, chownSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, type QueryResultRow } from 'pg';
import {
  findPostgres,
  freePort,
  postgresAccount,
  privatePostgres,
  type ServerProcess,
} from '../../apps/cli/src/servers';
import { search, TestServer } from './server';
import { directoryOn, keepLogElsewhere, type SmallDisk } from './small-disk';
import { writeTlsFiles } from './certificates';

export interface TestPostgresOptions {
  /** Its URL then demands TLS and checks the certificate. */
  tls?: boolean;
  config?: Record<string, string>;
  /** Makes it a streaming standby of this server, which needs the `REPLICATING` config. */
  standbyOf?: TestPostgres;
  disk?: SmallDisk;
}

export const REPLICATING = { wal_level: 'replica', max_wal_senders: '4' };

export class TestPostgres extends TestServer {
  /** The settings that point an app at it. */
  readonly env: Record<string, string>;

  constructor(
    server: ServerProcess,
    directory: string,
    readonly url: string,
    /** Holds `pg_dump`, `psql` and the rest. */
    readonly binDir: string,
  ) {
    super(server, directory, () => backends(url));
    this.env = { HOOKJET_DATABASE_URL: url };
  }

  query(sql: string, values?: unknown[]): Promise<QueryResultRow[]> {
    return query(this.url, sql, values);
  }
}

export async function startPostgres(options: TestPostgresOptions = {}): Promise<TestPostgres> {
  const directory = directoryOn(options.disk);
  const tls = options.tls ? await writeTlsFiles(directory) : undefined;
  const account = postgresAccount();
  if (tls && account)
    [tls.cert, tls.key].forEach((file) => chownSync(file, account.uid, account.gid));

  const program = await findPostgres(search);
  const primary = options.standbyOf;
  if (primary) await copyAsStandby(primary, directory);
  const server = privatePostgres({
    program,
    directory,
    port: await freePort(),
    password: primary ? new URL(primary.url).password : randomBytes(16).toString('hex'),
    config: {
      max_connections: '200',
      ...(tls && { ssl: 'on', ssl_cert_file: '../cert.pem', ssl_key_file: '../key.pem' }),
      ...options.config,
    },
    // Tests kill processes, never the machine, so the first files need not reach the disk.
    initArgs: ['--no-sync'],
  });
  if (options.disk) keepLogElsewhere(server);
  const url = tls ? `${server.url}?sslmode=verify-full&sslrootcert=${tls.ca}` : server.url;
  const postgres = new TestPostgres(server, directory, url, program.path);
  await postgres.start();
  return postgres;
}

async function copyAsStandby(primary: TestPostgres, directory: string): Promise<void> {
  await primary.stop();
  // Unlike Node's own copy, this keeps the owner, the directory's too.
  execFileSync('cp', ['-a', `${primary.directory}/.`, directory]);
  await primary.start();
  const data = join(directory, 'data');
  writeFileSync(join(data, 'standby.signal'), '');
  appendFileSync(join(data, 'postgresql.auto.conf'), `primary_conninfo = '${primary.url}'\n`);
}

/** Makes an empty database on the server of this URL, and returns its URL. */
export async function createDatabase(serverUrl: string, clauses = ''): Promise<string> {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(serverUrl, `create database ${name} ${clauses}`);
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

export async function query(
  url: string,
  sql: string,
  values?: unknown[],
): Promise<QueryResultRow[]> {
  const client = new Client({ connectionString: url });
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

async function backends(url: string): Promise<number[]> {
  const rows = await query(url, 'select pid from pg_stat_activity where pid <> pg_backend_pid()');
  return rows.map(({ pid }) => pid);
}
