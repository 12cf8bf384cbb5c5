export { isAtLeast, OLDEST_NATS } from './nats-version';
export { Settings, validateSettings } from './settings';
export { DEFAULT_NAMESPACE, SettingsError } from './definitions';
export { loadClientSettings, SettingsModule } from './settings.module';
export {
  type PostgresServer,
  type PostgresUrl,
  readPostgresUrl,
  refuseDatabaseUrl,
} from './postgres-url';
