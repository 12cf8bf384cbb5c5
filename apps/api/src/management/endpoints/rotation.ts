import { parseDuration, type Profile } from '@hookjet/profiles';
import {
  checkSecret,
  hmacKeyOf,
  MIN_KEY_BYTES,
  newSecret,
  sendsOldSignatures,
  type SigningKeys,
  trimSecret,
  withSerials,
} from '@hookjet/signing';
import { Problem, Text } from '../../http';

const DAY_MS = 86_400_000;
const MAX_OVERLAP_DAYS = 365;
/** Each adds a signature to every request, whose headers have to stay within servers' limits. */
const MAX_PREVIOUS = 10;

export class RotationRequest {
  @Text({
    optional: true,
    nullable: true,
    example: '1h',
    description:
      "How long the present secret goes on signing; by default, the profile's overlap. `0s` revokes all old secrets at once",
  })
  overlap?: string | null;

  @Text({
    optional: true,
    nullable: true,
    description: 'A secret of your own; by default, a random one',
  })
  secret?: string | null;
}

function overlapOf(text: string, profile: Profile): number {
  const overlap = parseDuration(text.trim());
  if (overlap === undefined || overlap > MAX_OVERLAP_DAYS * DAY_MS) {
    throw Problem.field(
      'overlap',
      `must be a duration from 0s to ${MAX_OVERLAP_DAYS}d, such as "1h"`,
    );
  }
  if (overlap > 0 && !sendsOldSignatures(profile)) {
    throw Problem.field('overlap', 'can only be "0s", since this profile sends one signature');
  }
  return overlap;
}

/** No receiver holds it yet, so unlike an imported one it can be refused for being weak. */
function ownSecret(secret: string, { algorithm }: SigningKeys, profile: Profile): string {
  const weak = algorithm === 'hmac' && hmacKeyOf(profile, secret).length < MIN_KEY_BYTES;
  const fault =
    checkSecret(profile, algorithm, secret) ??
    (weak ? `must give a key of at least ${MIN_KEY_BYTES} bytes` : undefined);
  if (fault !== undefined) throw Problem.field('secret', fault, 'INVALID_SECRET');
  return secret;
}

/**
 * Earlier secrets keep the time that they were promised, unless the request revokes them. Repeating
 * a request that brought its own secret changes nothing more.
 */
export function rotated(
  before: SigningKeys,
  request: RotationRequest,
  profile: Profile,
  now: number,
): SigningKeys {
  const keys = withSerials(before);
  const { algorithm } = keys;
  const overlap =
    typeof request.overlap === 'string' ? overlapOf(request.overlap, profile) : undefined;
  const secret =
    typeof request.secret === 'string'
      ? ownSecret(trimSecret(profile, algorithm, request.secret), keys, profile)
      : newSecret(profile, algorithm);
  const serial = secret === keys.secret ? keys.serial : keys.serial + 1;
  if (overlap === 0) return { algorithm, secret, serial, previous: [] };

  const expiresAt = now + (overlap ?? profile.rotationOverlap);
  const replaced = { secret: keys.secret, serial: keys.serial, expiresAt };
  const previous = [replaced, ...keys.previous].filter(
    (old) => old.expiresAt > now && old.secret !== secret,
  );
  if (previous.length <= MAX_PREVIOUS) return { algorithm, secret, serial, previous };
  const detail = `${MAX_PREVIOUS} old secrets still sign. Revoke one, or wait for one to expire`;
  throw new Problem(409, 'TOO_MANY_SECRETS', detail, { facts: { limit: MAX_PREVIOUS } });
}
