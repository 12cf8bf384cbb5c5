import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { postgresAccount } from '../../apps/cli/src/servers';
import { clientFor, openPool } from '../../libs/storage/src/connection';
import {
  closeLater,
  createAuthority,
  createDatabase,
  freePort,
  issueClientCertificate,
  query,
  type Stack,
  startPostgres,
  startReceiver,
  startStack,
  temporaryDirectory,
  type TestPostgres,
  until,
} from '../support';

const directory = temporaryDirectory();
const file = (name: string, text: string): string => {
  writeFileSync(join(directory, name), text, { mode: 0o644 });
  return join(directory, name);
};

const RULES = `
  local all all trust
  hostnossl all plain_only all trust
  hostssl all plain_only all reject
  hostssl all tls_only all trust
  hostnossl all tls_only all reject
  host all clear all password
  host all trusted all trust
  hostssl all by_cert all cert
  host all all all scram-sha-256`;

let stack: Stack;
let secure: TestPostgres;
/** Stand for what is known only once the servers run. */
let parts: Record<string, string>;

beforeAll(async () => {
  chmodSync(directory, 0o755);
  const account = postgresAccount();
  if (account) chownSync(directory, account.uid, account.gid);
  const clients = await createAuthority();
  const client = await issueClientCertificate(clients, 'by_cert');
  const config = {
    // The certificate names only the first.
    listen_addresses: '127.0.0.1,127.0.0.2',
    unix_socket_directories: directory,
    hba_file: file('pg_hba.conf', RULES),
    ssl_ca_file: file('clients.pem', clients.cert),
  };
  [secure, stack] = await Promise.all([
    startPostgres({ tls: true, config }),
    startStack({ HOOKJET_PARTITIONS: '1' }),
  ]);
  // Or psql refuses it.
  const key = file('client.key', client.key);
  chmodSync(key, 0o600);
  for (const role of ['plain_only', 'tls_only', 'clear', 'trusted', 'by_cert']) {
    await secure.query(`create role ${role} login password 'pw'`);
  }
  const [tls, plain] = [new URL(secure.url), new URL(stack.databaseUrl)];
  parts = {
    LOGIN: `${tls.username}:${tls.password}`,
    TLS: tls.host,
    PORT: tls.port,
    PLAIN: `${plain.username}:${plain.password}@${plain.host}`,
    CLOSED: `127.0.0.1:${await freePort()}`,
    SOCKETS: encodeURIComponent(directory),
    ROOT: tls.searchParams.get('sslrootcert') ?? '',
    OTHER: config.ssl_ca_file,
    CLIENT: `sslcert=${file('client.pem', client.cert)}&sslkey=${key}`,
  };
});

const urlOf = (text: string): string =>
  `postgres://${text.replace(/[A-Z]{3,}/g, (name) => parts[name] ?? name)}`;

async function ask(text: string, sql: string): Promise<unknown> {
  const pool = openPool(clientFor({ databaseUrl: urlOf(text) }));
  return Object.values((await pool.query(sql).finally(() => pool.end())).rows[0])[0];
}
const isEncrypted = (text: string) =>
  ask(text, 'select ssl from pg_stat_ssl where pid = pg_backend_pid()');

describe('a database URL', () => {
  it.each([
    ['LOGIN@TLS/postgres', true],
    ['LOGIN@TLS/postgres?sslmode=disable', false],
    ['LOGIN@TLS/postgres?sslmode=allow', false],
    ['tls_only@TLS/postgres?sslmode=allow', true],
    ['LOGIN@TLS/postgres?sslmode=prefer', true],
    ['PLAIN/postgres?sslmode=prefer', false],
    ['plain_only@TLS/postgres?sslmode=prefer', false],
    ['LOGIN@TLS/postgres?sslmode=require&channel_binding=require', true],
    ['LOGIN@127.0.0.2:PORT/postgres?sslmode=verify-ca&sslrootcert=ROOT', true],
    ['LOGIN@TLS/postgres?sslmode=verify-full&sslrootcert=ROOT', true],
    [
      'LOGIN@hooks.test:PORT/postgres?hostaddr=127.0.0.2&sslmode=verify-full&sslrootcert=ROOT',
      true,
    ],
    ['by_cert@TLS/postgres?sslmode=require&CLIENT', true],
    ['LOGIN@CLOSED,TLS/postgres?target_session_attrs=read-write', true],
    ['LOGIN@[::ffff:127.0.0.1]:PORT/postgres', true],
    ['trusted@SOCKETS:PORT/postgres?sslmode=require', false],
    ['/postgres?host=SOCKETS&port=PORT&user=trusted', false],
  ])('%s connects, as psql does, with TLS: %s', async (text, encrypted) => {
    expect(await isEncrypted(text)).toBe(encrypted);
    const sql = 'select ssl from pg_stat_ssl where pid = pg_backend_pid()';
    const said = execFileSync('psql', ['-XAtc', sql, urlOf(text)]);
    expect(String(said).trim()).toBe(encrypted ? 't' : 'f');
  });

  it.each([
    ['PLAIN/postgres?sslmode=require', /offers no TLS/],
    ['LOGIN@TLS/postgres?sslmode=require&sslrootcert=OTHER', /certificate/],
    ['LOGIN@TLS/postgres?sslmode=verify-full', /certificate/],
    ['LOGIN@TLS/postgres?ssl=true', /certificate/],
    ['LOGIN@TLS/postgres?sslrootcert=system', /certificate/],
    ['LOGIN@127.0.0.2:PORT/postgres?sslrootcert=ROOT', /altnames/],
    ['LOGIN@TLS/postgres?sslmode=verify-ca', /needs sslrootcert/],
    ['LOGIN@TLS/postgres?sslrootcert=SOCKETS/none', /file of sslrootcert \(ENOENT\)/],
    ['clear:pw@TLS/postgres?channel_binding=require', /channel_binding=require/],
    ['trusted@TLS/postgres?channel_binding=require', /channel_binding=require/],
    ['PLAIN/postgres?channel_binding=require', /channel_binding=require/],
    ['hookjet:wrong@CLOSED,TLS/postgres', /ECONNREFUSED.*; .*password authentication failed/],
  ])('%s is refused', async (text, reason) => {
    await expect(isEncrypted(text)).rejects.toThrow(reason);
  });

  it('passes over a host that hangs, after connect_timeout', async () => {
    const port = await freePort();
    const silent = createServer((socket) => socket.resume()).listen(port, '127.0.0.1');
    closeLater(() => void silent.close());
    expect(await isEncrypted(`LOGIN@127.0.0.1:${port},TLS/postgres?connect_timeout=2`)).toBe(true);
  });

  it('names the application and sets options', async () => {
    const text = 'PLAIN/postgres?application_name=a+b&options=-c%20work_mem%3D7MB';
    expect(
      await ask(text, `select current_setting('application_name') || current_setting('work_mem')`),
    ).toBe('a+b7MB');
  });

  it.each([
    'PLAIN/postgres?sslmode=prefer',
    'LOGIN@TLS/postgres?sslrootcert=system',
    'LOGIN@CLOSED,TLS/postgres',
  ])('%s will do for the command', async (text) => {
    const env = { HOOKJET_DATABASE_URL: urlOf(text), SSL_CERT_FILE: parts.ROOT };
    expect(await stack.run(['migrate', '--check'], env)).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('a database', () => {
  it.each(['LATIN1', 'SQL_ASCII'])('in %s is refused by name, with nothing made', async (name) => {
    const url = await createDatabase(stack.databaseUrl, `encoding '${name}' template template0`);
    const { code, stderr } = await stack.run(['migrate', '--wait', '1h'], {
      HOOKJET_DATABASE_URL: url,
    });
    expect(code).toBe(1);
    expect(stderr).toMatch(new RegExp(`encoding ${name}.*createdb --encoding=UTF8`));
    expect(await query(url, `select from pg_tables where schemaname = 'public'`)).toEqual([]);
  });

  it('holds everything in the schema that the search path names', async () => {
    await stack.query('create schema hooks');
    const url = `${stack.databaseUrl}?options=-c%20search_path%3Dhooks`;
    const app = await stack.startApp('up', { HOOKJET_DATABASE_URL: url });
    const ws = await app.api.createWorkspace();
    await ws.createEndpoint({ url: (await startReceiver()).url });
    await ws.publish();
    await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 1);
    expect(await stack.query(`select from pg_tables where schemaname = 'public'`)).toEqual([]);
  });
});
