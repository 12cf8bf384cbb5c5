// Checks of what callers pass. They may be writing JavaScript, or reading an unset variable.

/** No message shows the key. */
export function authorizationWith(key: unknown): string {
  const token = typeof key === 'string' ? key.trim() : '';
  if (token === '') throw new TypeError('key: is required');
  if (!/^[!-~]+$/.test(token)) throw new TypeError('key: must be printable ASCII with no spaces');
  return `Bearer ${token}`;
}

/** Ends in a slash, so that a path prefix is kept. */
export function baseUrlOf(url: unknown): URL {
  const text = typeof url === 'string' ? url.trim() : '';
  if (!/^https?:\/\/[^/\s?#@]+(\/[^\s?#]*)?$/i.test(text)) {
    throw new TypeError('url: must be like http://127.0.0.1:8470, with no password or query');
  }
  return new URL(text.replace(/\/*$/, '/'));
}

export function milliseconds(name: string, value: unknown, least: number): number {
  if (typeof value === 'number' && value >= least) return value;
  throw new TypeError(`${name}: must be a number of milliseconds, at least ${least}`);
}

export function flag(name: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw new TypeError(`${name}: must be true or false`);
}

/** A misspelt option would otherwise be left out unnoticed, and it may be a condition. */
export function refuseUnknown(others: object): void {
  const [name] = Object.keys(others);
  if (name !== undefined) throw new TypeError(`${name}: is not a known option`);
}
