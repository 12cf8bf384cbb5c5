/** Older servers can hide a queued message from a new consumer, which strands a retry for ever. */
export const OLDEST_NATS = '2.10.27';

/** A pre-release counts as its release. */
export function isAtLeast(version: string, oldest: string): boolean {
  const release = /^\d+\.\d+\.\d+/.exec(version)?.[0];
  return release !== undefined && release.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}
