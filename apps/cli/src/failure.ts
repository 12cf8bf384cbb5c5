import { SettingsError } from '@hookjet/settings';

/** Something the person at the terminal can mend: shown as its message alone, with exit code 1. */
export class Failure extends Error {}

export const isForeseen = (error: unknown): error is Error =>
  error instanceof Failure || error instanceof SettingsError;
