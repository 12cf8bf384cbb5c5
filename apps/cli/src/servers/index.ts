export { freePort } from './ports';
export { privateNats, type NatsOptions } from './nats';
export { postgresAccount, privatePostgres, type PostgresOptions } from './postgres';
export { findNatsServer, findPostgres, type Program, type Search } from './programs';
export { ServerProcess } from './server-process';
export { spawnTied } from './tied-process';
