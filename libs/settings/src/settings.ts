import leven from 'leven';
import {
  definitions,
  type Environment,
  SettingsError,
  variableOf,
  type SettingValues,
} from './definitions';
import { readPostgresUrl } from './postgres-url';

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

const KNOWN = Object.keys(definitions).map(variableOf);
/** Further than this from every setting, a guess would mislead. */
const MOST_EDITS = 3;

/** Kubernetes and Docker add these for each service whose name begins with ours. */
const LINK_NAME = /_SERVICE_(HOST|PORT)(_|$)|_PORT_\d+_(TCP|UDP|SCTP)(_|$)/;
const LINK_VALUE = /^(tcp|udp|sctp):\/\//;

const isLink = (name: string, value: string): boolean =>
  LINK_NAME.test(name) || (name.endsWith('_PORT') && LINK_VALUE.test(value));

function hintFor(name: string): string {
  const edits = KNOWN.map((known) => leven(name.toUpperCase(), known));
  const fewest = Math.min(...edits);
  return fewest <= MOST_EDITS
    ? `did you mean ${KNOWN[edits.indexOf(fewest)]}?`
    : 'correct it or remove it';
}

/** A misspelt name would leave the default in force, such as a private database for the real one. */
function unknownNames(environment: Environment): string[] {
  return Object.entries(environment)
    .filter(([name]) => /^HOOKJET_/i.test(name) && !KNOWN.includes(name))
    .filter(([name, value = '']) => value.trim() !== '' && !isLink(name, value))
    .map(([name]) => `${name} is not a setting: ${hintFor(name)}`);
}

/** Reads every setting, and reports all the bad ones at once. An empty value counts as unset. */
export function validateSettings(environment: Environment): Settings {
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
