import { definitions, variableOf, type SettingValues } from './definitions';
import { readEnvironment, type Environment } from './environment';
import { readPostgresUrl } from './postgres-url';
import { SettingsError } from './settings-error';
import { unknownNames } from './unknown-names';

// Lends the table's fields to a class, which is what Nest injects by.
const Fields = class {
  constructor(values: SettingValues) {
    Object.assign(this, values);
  }
} as new (values: SettingValues) => SettingValues;

/** The checked settings of this process. The fields are listed in definitions.ts. */
export class Settings extends Fields {}

/** Settings that are no use without another. */
const COMPANIONS: [keyof SettingValues, keyof SettingValues][] = [
  ['smtpUrl', 'mailFrom'],
  ['natsTlsCertFile', 'natsTlsKeyFile'],
  ['natsTlsKeyFile', 'natsTlsCertFile'],
];

/** Reads every setting, and reports all the bad ones at once. An empty value counts as unset. */
export function loadSettings(environment: Environment = readEnvironment()): Settings {
  const textOf = (field: string): string => environment[variableOf(field)]?.trim() ?? '';
  const values: Record<string, unknown> = {};
  const faults = unknownNames(environment);
  for (const [field, { format, fallback }] of Object.entries(definitions)) {
    const text = textOf(field);
    values[field] = text === '' ? fallback : format.read(text);
    if (text !== '' && values[field] === undefined) {
      faults.push(`${variableOf(field)} must be ${format.expects}`);
    }
  }
  try {
    if (values.databaseUrl) readPostgresUrl(textOf('databaseUrl'));
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    faults.push(...error.faults);
  }
  for (const [field, companion] of COMPANIONS) {
    if (textOf(field) !== '' && textOf(companion) === '') {
      faults.push(`${variableOf(companion)} must be set when ${variableOf(field)} is`);
    }
  }
  if (faults.length > 0) throw new SettingsError(faults);
  return new Settings(values as SettingValues);
}
