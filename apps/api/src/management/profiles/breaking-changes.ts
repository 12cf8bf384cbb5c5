import { isPattern, matchesType, subscribes } from '@hookjet/policy';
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
  return (
    isPattern(subscription) &&
    [...eventTypes.values()].some(
      ({ name, explicit }) => !explicit && matchesType(subscription, name),
    )
  );
}

/** The `event_types` of some endpoints that are on a profile, or in a workspace that is. */
export interface Subscription {
  readonly types: readonly string[];
  /** The other profile that they are on, if they are. */
  readonly own: string | null;
}

/** The types that endpoints would lose by `explicit`, or begin to get because it was left out. */
function explicitChanges(
  from: Version,
  to: Version,
  subscriptions: readonly Subscription[],
  book: ProfileBook,
): Difference[] {
  const isTakenUnnamed = (type: string): boolean =>
    subscriptions.some(
      ({ types, own }) =>
        subscribes(types, type) &&
        !types.includes(type) &&
        !(own && book.get(own)?.eventTypes?.has(type)),
    );
  const stated = new Map(to.document.event_types?.map(({ name, explicit }) => [name, explicit]));
  const [before, after] = [from.profile.eventTypes, to.profile.eventTypes];
  return [...new Set([...(before?.keys() ?? []), ...stated.keys()])].flatMap((type) => {
    if (!offers(from, type) || !offers(to, type) || stated.get(type) === false) return [];
    const [was, becomes] = [before, after].map((types) => types?.get(type)?.explicit ?? false);
    return was !== becomes && isTakenUnnamed(type)
      ? differ(`event_types.${type}.explicit`, was, becomes)
      : [];
  });
}

export function breakingChanges(
  profile: string,
  before: ProfileBook,
  after: ProfileBook,
  subscriptions: readonly Subscription[],
): BreakingChange[] {
  const [from, to] = [versionIn(before, profile), versionIn(after, profile)];
  const asked = subscriptions.flatMap(({ types, own }) => (own === null ? types : []));
  const dropped = [...new Set(asked)]
    .sort()
    .filter((type) => offers(from, type) && !offers(to, type));
  return [
    ...differByName('signature', from.document.signature, to.document.signature),
    ...keyChanges(from, to),
    ...differByName('headers', headersOf(from), headersOf(to)),
    ...envelopeChanges(from, to),
    ...retentionChanges(from, to),
    ...dropped.flatMap((type) => differ('event_types', type, null)),
    ...explicitChanges(from, to, subscriptions, after),
  ].map((difference) => ({ profile, ...difference }));
}
