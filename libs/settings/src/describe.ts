import { definitions, variableOf } from './definitions';

export interface SettingDescription {
  name: string;
  preset: string | undefined;
}

/** Each setting's name and default, which the manual and the chart are checked against. */
export function describeSettings(): SettingDescription[] {
  return Object.entries(definitions).map(([field, { preset }]) => ({
    name: variableOf(field),
    preset,
  }));
}
