import { fillTemplate, type HeaderValue, type Profile } from '@hookjet/profiles';
import { type Delivery, deliveryId } from '@hookjet/records';
import type { SigningKeys } from './secret';
import { signerOf } from './signer';

export interface SigningRequest {
  readonly profile: Profile;
  readonly keys: SigningKeys;
  readonly delivery: Pick<
    Delivery,
    'stamp' | 'endpoint' | 'alias' | 'eventId' | 'eventType' | 'messageId'
  >;
  readonly attempt: number;
  readonly body: Buffer;
  readonly now: number;
}

/** Every header that the profile sends. In a rotation the new secret's signature comes first. */
export function signedHeaders(request: SigningRequest): Record<string, string> {
  const { profile, keys, delivery, attempt, body, now } = request;
  const valueOf = (name: HeaderValue): string => {
    switch (name) {
      case 'id':
        return delivery.messageId ?? delivery.eventId;
      case 'event_id':
        return delivery.eventId;
      case 'type':
        return delivery.eventType;
      case 'delivery_id':
        return deliveryId(delivery);
      case 'attempt':
        return String(attempt);
      case 'timestamp':
        return String(Math.floor(now / 1000));
      case 'timestamp_ms':
        return String(Math.floor(now));
      case 'signature':
        return signature;
      case 'signatures':
        return keys.previous.reduce(
          (all, old) => (now < old.expiresAt ? all + profile.signature.separator + sign(old) : all),
          signature,
        );
    }
  };
  const before = fillTemplate(profile.signature.before, valueOf);
  const after = fillTemplate(profile.signature.after, valueOf);
  const sign = signerOf(profile, keys.algorithm, { before, body, after });
  const signature = sign(keys);

  const headers: Record<string, string> = {};
  for (const [name, template] of profile.headers) headers[name] = fillTemplate(template, valueOf);
  return headers;
}

/** In lower case. An endpoint's own headers may not take these names. */
export function headerNames(profile: Profile): string[] {
  return profile.headers.map(([name]) => name.toLowerCase());
}

/** Otherwise a request has room for one signature, and an old secret signs nothing. */
export function sendsOldSignatures(profile: Profile): boolean {
  return profile.headers.some(([, { names }]) => names.includes('signatures'));
}
