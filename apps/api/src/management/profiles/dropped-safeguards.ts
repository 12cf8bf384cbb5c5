import type { ProfileBook, ProfileDocument } from '@hookjet/profiles';
import type { BreakingChange } from './breaking-changes';

/** The fields that keep a key or an endpoint from doing something while they are set. */
const SAFEGUARDS = [
  'https_only',
  'manual_retry.scope',
  'endpoints.admins_only',
  'endpoints.follow_key',
];

function valueAt(document: unknown, field: string): unknown {
  return field
    .split('.')
    .reduce((value, name) => (value as Record<string, unknown> | undefined)?.[name], document);
}

/** The safeguards that `profile` would lose only because `sent` does not mention them. */
export function droppedSafeguards(
  profile: string,
  before: ProfileBook,
  after: ProfileBook,
  sent: ProfileDocument,
): BreakingChange[] {
  const [was, becomes] = [before.document(profile), after.document(profile)];
  return SAFEGUARDS.filter((field) => valueAt(sent, field) === undefined)
    .map((field) => ({ profile, field, from: valueAt(was, field), to: valueAt(becomes, field) }))
    .filter(({ from, to }) => from && !to);
}
