import { readFileSync, statSync } from 'node:fs';
import { parse } from 'dotenv';
import { SettingsError } from './settings-error';

export type Environment = Record<string, string | undefined>;

/** The process's environment, over the `.env` file of the working directory if there is one. */
export function readEnvironment(file = '.env'): Environment {
  return { ...readEnvFile(file), ...process.env };
}

function readEnvFile(file: string): Environment {
  // Python's virtual environments are often a directory of this name.
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  try {
    return parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
  } catch (error) {
    throw new SettingsError([`${file} cannot be read as UTF-8 text: ${(error as Error).message}`]);
  }
}
