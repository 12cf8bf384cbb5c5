/** Settings that cannot be used, one line each. It never holds a value, which may be a secret. */
export class SettingsError extends Error {
  constructor(readonly faults: string[]) {
    super(faults.join('\n'));
  }
}
