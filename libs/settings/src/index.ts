export { describeSettings, type SettingDescription } from './describe';
export { readEnvironment, type Environment } from './environment';
export { loadSettings, Settings, unknownSettings } from './settings';
export { SettingsError } from './settings-error';
export { SettingsModule } from './settings.module';
