import { matchesType } from '@hookjet/policy';
import type { Profile, ProfileBook, ResolvedDocument } from '@hookjet/profiles';
import { hmacKeyOf, newSecret } from '@hookjet/signing';
import { profileNamed } from '../../access';

/** Something that receivers or the log rely on, as it is and as it would be. Null is absent. */
export interface BreakingChange {
  readonly profile: string;
  readonly field: string;
  readonly from: unknown;
  readonly to: unknown;
}

type Difference = Omit<BreakingChange, 'profile'>;

interface Version {
  readonly profile: Profile;
  readonly document: ResolvedDocument;
}

function versionIn(book: ProfileBook, name: string): Version {
  return { profile: profileNamed(book, name), document: book.document(name) as ResolvedDocument };
}

/** Compared as text, because the order of an envelope's members is part of the body. */
function differ(field: string, from: unknown = null, to: unknown = null): Difference[] {
  return JSON.stringify(from) === JSON.stringify(to) ? [] : [{ field, from, to }];
}

function differByName(field: string, from: object, to: object): Difference[] {
  const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) =>
    differ(`${field}.${name}`, before.get(name), after.get(name)),
  );
}

function headersOf({ document }: Version): object {
  return Object.fromEntries(
    Object.entries(document.headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
}

/** As it goes out, without the members that null drops. */
function layoutOf({ profile }: Version, scope: 'user' | 'workspace'): unknown {
  const { layout } = profile.envelope[scope];
  return JSON.parse(JSON.stringify(layout, (_, value: unknown) => value ?? undefined));
}

function envelopeChanges(from: Version, to: Version): Difference[] {
  const shared = differ('envelope', layoutOf(from, 'user'), layoutOf(to, 'user'));
  if (shared.length > 0) return shared;
  return differ('workspace_envelope', layoutOf(from, 'workspace'), layoutOf(to, 'workspace'));
}

/** The prefix is cut off before a secret is decoded, so another can change the key that signs. */
function keyChanges({ profile: from }: Version, { profile: to }: Version): Difference[] {
  const secret = newSecret(from, 'hmac');
  if (hmacKeyOf(from, secret).equals(hmacKeyOf(to, secret))) return [];
  return differ('secret.prefix', from.secret.prefix, to.secret.prefix);
}

function retentionChanges(from: Version, to: Version): Difference[] {
  if (to.profile.logRetention >= from.profile.logRetention) return [];
  return differ('log_retention', from.document.log_retention, to.document.log_retention);
}

function offers({ profile: { eventTypes } }: Version, subscription: string): boolean {
  if (!eventTypes || eventTypes.has(subscription)) return true;
  return [...eventTypes.keys()].some((type) => matchesType(subscription, type));
}

/** `subscriptions` are the names and patterns that the profile's endpoints ask for. */
export function breakingChanges(
  profile: string,
  before: ProfileBook,
  after: ProfileBook,
  subscriptions: readonly string[],
): BreakingChange[] {
  const [from, to] = [versionIn(before, profile), versionIn(after, profile)];
  const dropped = subscriptions.filter((type) => offers(from, type) && !offers(to, type));
  return [
    ...differByName('signature', from.document.signature, to.document.signature),
    ...keyChanges(from, to),
    ...differByName('headers', headersOf(from), headersOf(to)),
    ...envelopeChanges(from, to),
    ...retentionChanges(from, to),
    ...dropped.flatMap((type) => differ('event_types', type, null)),
  ].map((difference) => ({ profile, ...difference }));
}
