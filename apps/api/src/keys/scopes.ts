import type { Profile } from '@hookjet/profiles';
import { Problem } from '../http';

type Scopes = readonly string[] | null;

/**
 * Where nothing demands a scope, a key that lists some looks limited and is not. A key may keep
 * those that it `had`. `profiles` are the workspace's and its endpoints' own.
 */
export function requireScopesUsed(
  scopes: Scopes | undefined,
  had: Scopes,
  profiles: readonly Profile[],
): void {
  if (!scopes || (had && scopes.every((scope) => had.includes(scope)))) return;
  if (profiles.some(({ retryScope }) => retryScope !== null)) return;
  throw Problem.field(
    'scopes',
    "would limit nothing, since this workspace's profile demands none; for a key that only reads, give read_only",
  );
}
