export { freePort } from './ports';
export { privateNats, type NatsOptions } from './nats';
export { postgresAccount, privatePostgres, type PostgresOptions } from './postgres';
export { findNatsServer, obtainNatsRelease, type NatsRelease } from './find-nats-server';
export { findPostgres } from './find-postgres';
export type { Program, Search } from './programs';
export { ServerProcess } from './server-process';
export { spawnTied } from './tied-process';
