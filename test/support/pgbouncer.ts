import { chownSync, existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, postgresAccount } from '../../apps/cli/src/servers';
import { INHERITED_DIRECTORY, ServerProcess } from '../../apps/cli/src/servers/server-process';
import { temporaryDirectory } from './leftovers';
import { query } from './postgres';
import { TestServer } from './server';

const DEBIAN_PROGRAM = '/usr/sbin/pgbouncer';

/** A PgBouncer in transaction mode. Resolves to the URL of the same database through it. */
export async function startPgBouncer(databaseUrl: string): Promise<string> {
  const { hostname, port, username, password } = new URL(databaseUrl);
  const pooled = Object.assign(new URL(databaseUrl), { port: await freePort() });
  const directory = temporaryDirectory();
  // Like Postgres, it refuses to run as root.
  const account = postgresAccount();
  if (account) chownSync(directory, account.uid, account.gid);
  const seenAs = account ? INHERITED_DIRECTORY : directory;
  const config = [
    '[databases]',
    `* = host=${hostname} port=${port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${pooled.port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    `auth_file = ${seenAs}/users.txt`,
    'pool_mode = transaction',
    // As under load, a client seldom gets the same session twice.
    'server_round_robin = 1',
  ];
  const server = new ServerProcess({
    name: 'PgBouncer',
    url: pooled.href,
    directory,
    file: existsSync(DEBIAN_PROGRAM) ? DEBIAN_PROGRAM : 'pgbouncer',
    args: [`${seenAs}/pgbouncer.ini`],
    env: { PATH: process.env.PATH },
    ...account,
    signal: 'SIGKILL',
    stopTimeoutMs: 5000,
    async prepare() {
      await writeFile(join(directory, 'pgbouncer.ini'), `${config.join('\n')}\n`);
      await writeFile(
        join(directory, 'users.txt'),
        `"${username}" "${decodeURIComponent(password)}"\n`,
      );
    },
    answers: () => query(pooled.href, 'select').then(Boolean, () => false),
  });
  await new TestServer(server, directory).start();
  return pooled.href;
}
