import { readPostgresUrl, type Settings } from '@hookjet/settings';
import { type Options, PostgreSqlKnexDialect } from '@mikro-orm/postgresql';
import { Pool, type PoolConfig } from 'pg';
import { AuditEntry } from './entities/audit-entry';
import { Endpoint } from './entities/endpoint';
import { ApiKey, OperatorKey, ProducerKey } from './entities/keys';
import { StoredProfile } from './entities/stored-profile';
import { User, Workspace } from './entities/workspace';
import {
  type ClientClass,
  type ClientObserver,
  CONNECT_TIMEOUT_MS,
  routedClient,
} from './routed-client';
import { tlsContextFor } from './tls-context';

/** Throws if the URL names a file that cannot be used, which no wait would mend. */
export function clientFor(
  { databaseUrl }: Pick<Settings, 'databaseUrl'>,
  observer?: ClientObserver,
): ClientClass {
  const url = readPostgresUrl(databaseUrl);
  if (url.sslmode !== 'disable') tlsContextFor(url);
  return routedClient(url, observer);
}

/** An idle connection that is lost is replaced; as an unheard event it would end the process. */
export function openPool(Client: ClientClass, config: PoolConfig = {}): Pool {
  return new Pool({ ...config, Client }).on('error', () => undefined);
}

export function ormOptions(Client: ClientClass, poolSize: number): Options {
  const silent = (): void => undefined;
  class Dialect extends PostgreSqlKnexDialect {
    _driver(): { Client: ClientClass } {
      return { Client };
    }
  }
  return {
    entities: [
      Workspace,
      User,
      ApiKey,
      OperatorKey,
      ProducerKey,
      StoredProfile,
      Endpoint,
      AuditEntry,
    ],
    // MikroORM insists on a name, but the client decides.
    dbName: 'postgres',
    ensureDatabase: false,
    pool: { min: 0, max: poolSize },
    driverOptions: {
      client: Dialect,
      acquireConnectionTimeout: CONNECT_TIMEOUT_MS,
      log: { warn: silent, error: silent },
    },
  };
}
