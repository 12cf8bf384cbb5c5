export { describeSettings, type SettingDescription } from './describe';
export { readEnvironment, type Environment } from './environment';
export { isAtLeast, OLDEST_NATS } from './nats-version';
export { loadSettings, Settings } from './settings';
export { SettingsError } from './settings-error';
export { SettingsModule } from './settings.module';
export {
  type PostgresServer,
  type PostgresUrl,
  readPostgresUrl,
  refuseDatabaseUrl,
} from './postgres-url';
