import { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Settings } from '@hookjet/settings';
import type { Options } from '@mikro-orm/postgresql';
import { type ClientConfig, Pool, type PoolConfig } from 'pg';
import { ApiKey } from './entities/api-key';
import { AuditEntry } from './entities/audit-entry';
import { Endpoint } from './entities/endpoint';
import { ProducerKey } from './entities/producer-key';
import { StoredProfile } from './entities/stored-profile';
import { User } from './entities/user';
import { Workspace } from './entities/workspace';
import { TlsIfOffered } from './tls-if-offered';

const CONNECT_TIMEOUT_MS = 10_000;

/** The first release used plain `hookjet`, which is how `migrate` knows that one of its apps runs. */
const APPLICATION_NAME = 'hookjet/2';

/** Whether nothing but psql's default, `sslmode=prefer`, has been said about TLS. */
function prefersTls(query: URLSearchParams): boolean {
  const mode = query.get('sslmode') ?? process.env.PGSSLMODE;
  const others = [...query.keys()].some((name) => name.startsWith('ssl') && name !== 'sslmode');
  return !others && (!mode || mode === 'prefer');
}

/** `sslmode` means what it means to psql. */
export function connectionOptions(
  { databaseUrl }: Pick<Settings, 'databaseUrl'>,
  newSocket = (): Socket => new Socket(),
): ClientConfig {
  const [, query] = databaseUrl.split('?');
  const prefers = prefersTls(new URLSearchParams(query));
  const flag = prefers ? 'sslmode=disable' : 'uselibpqcompat=true';
  return {
    connectionString: `${databaseUrl}${query === undefined ? '?' : '&'}${flag}`,
    stream: prefers ? (): Duplex => new TlsIfOffered(newSocket()) : newSocket,
    application_name: APPLICATION_NAME,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  };
}

/** A lost connection fails its query; as an unheard event it would also end the process. */
export function openPool(config: PoolConfig): Pool {
  const ignore = (): void => undefined;
  return new Pool(config).on('error', ignore).on('connect', (client) => client.on('error', ignore));
}

export function ormOptions(connection: ClientConfig, poolSize: number): Options {
  const silent = (): void => undefined;
  return {
    entities: [Workspace, User, ApiKey, ProducerKey, StoredProfile, Endpoint, AuditEntry],
    // MikroORM insists on a name, but the connection string decides.
    dbName: 'postgres',
    ensureDatabase: false,
    pool: { min: 0, max: poolSize },
    driverOptions: {
      connection,
      acquireConnectionTimeout: CONNECT_TIMEOUT_MS,
      log: { warn: silent, error: silent },
    },
  };
}
