import { hash } from 'node:crypto';
import type { Profile } from '@hookjet/profiles';
import type { EndpointUid } from '@hookjet/records';
import { endingOf, sendsOldSignatures, type SigningKeys, withSerials } from '@hookjet/signing';
import { Flag, NestedList, Problem, Text, Time } from '../../http';

export class SecretView {
  @Text() id!: string;
  @Flag() current!: boolean;

  @Text({
    nullable: true,
    description:
      'The last four characters of the secret or public key, before any `=`. Null if it is short',
  })
  ending!: string | null;

  @Time({ nullable: true, description: 'When an old one stops signing' }) expires_at!: Date | null;
}

export class SecretList {
  @NestedList(SecretView, { description: 'The current one, then the old ones, newest first' })
  data!: SecretView[];
}

/** Nothing of the secret goes into it. The uid keeps it from naming another endpoint's. */
const idOf = (uid: EndpointUid, { serial }: { serial?: number }): string =>
  `sec_${hash('sha256', `${uid} ${serial}`).slice(0, 20)}`;

export function secretsThatSign(
  uid: EndpointUid,
  stored: SigningKeys,
  profile: Profile,
  now: number,
): SecretView[] {
  const keys = withSerials(stored);
  const old = sendsOldSignatures(profile) ? keys.previous.filter((one) => one.expiresAt > now) : [];
  return [keys, ...old].map((one) => ({
    id: idOf(uid, one),
    current: one === keys,
    ending: endingOf(profile, keys.algorithm, one.secret),
    expires_at: 'expiresAt' in one ? new Date(one.expiresAt) : null,
  }));
}

export function withoutSecret(uid: EndpointUid, stored: SigningKeys, id: string): SigningKeys {
  const keys = withSerials(stored);
  if (idOf(uid, keys) === id) {
    const detail = 'The current secret cannot be revoked: rotate it first, to get one in its place';
    throw new Problem(409, 'SECRET_IS_CURRENT', detail);
  }
  return { ...keys, previous: keys.previous.filter((old) => idOf(uid, old) !== id) };
}
