import { type ReceivedHeaders, type SigningProfile, WebhookVerifier } from '@hookjet/client';
import { fillTemplate, type Profile, type Template } from '@hookjet/profiles';
import { PRIVATE_KEY_PREFIX, publicKeyOf } from './secret';

const written = (template: Template<string>): string =>
  fillTemplate(template, (name) => `{${name}}`);

/** The profile as its JSON has it, which is what a receiver gives the SDK. */
function documentOf({ name, headers, signature, secret }: Profile): SigningProfile {
  const { before, after, ed25519Prefix, ...format } = signature;
  const content = `${written(before)}{body}${written(after)}`;
  return {
    extends: name,
    headers: Object.fromEntries(headers.map(([header, template]) => [header, written(template)])),
    signature: { ...format, content, ed25519_prefix: ed25519Prefix },
    secret,
  };
}

/**
 * What a receiver does: checks the signature and, where the profile sends one, the timestamp.
 * `secret` is an HMAC secret, or either half of an Ed25519 key.
 */
export function verifyRequest(
  profile: Profile,
  secret: string,
  headers: ReceivedHeaders,
  body: Buffer,
  now: number,
): boolean {
  try {
    return new WebhookVerifier({
      secret: secret.startsWith(PRIVATE_KEY_PREFIX) ? publicKeyOf(secret) : secret,
      profile: documentOf(profile),
      now: () => now,
    }).isAuthentic(body, headers);
  } catch (error) {
    // The secret is malformed, or the profile signs something that it does not send.
    if (error instanceof TypeError) return false;
    throw error;
  }
}
