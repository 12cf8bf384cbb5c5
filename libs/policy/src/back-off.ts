import { createHash } from 'node:crypto';
import type { Profile } from '@hookjet/profiles';
import { type Hastened, lastHastenedAt } from './hastening';
import { type AttemptOutcome, requestedDelay } from './retry';

/** A receiver's request, by `Retry-After`, that nothing be sent to it for a while. */
export interface BackOff {
  readonly since: number;
  readonly until: number;
  /** Whose request it was. It is a digest, since a URL can contain a secret. */
  readonly asker: string;
}

/** The table of STATE that has each endpoint's back-off under its uid. */
export const BACK_OFF_TABLE = 'backoffs';

interface Endpoint extends Hastened {
  readonly url: string;
  readonly enabledRevision: number;
  readonly profile: Pick<Profile, 'retry'>;
}

/** A waiting endpoint is looked at several times a second. */
const askers = new WeakMap<Endpoint, string>();

function askerOf(endpoint: Endpoint): string {
  let asker = askers.get(endpoint);
  if (asker === undefined) {
    const identity = `${endpoint.enabledRevision} ${endpoint.url}`;
    askers.set(endpoint, (asker = createHash('sha256').update(identity).digest('base64url')));
  }
  return asker;
}

/**
 * When the back-off ends for the endpoint as it is now, or 0 if it does not bind it: its URL has
 * changed, it has been turned off and on, or its profile no longer has back-offs. A hastening
 * ends it early.
 */
export function endOfBackOff(backOff: BackOff | undefined, endpoint: Endpoint): number {
  const rules = endpoint.profile.retry.retryAfter;
  if (!backOff || !rules?.endpointStatuses.length || backOff.asker !== askerOf(endpoint)) return 0;
  const hastenedAt = lastHastenedAt(endpoint);
  const cutShortAt = hastenedAt > backOff.since ? hastenedAt : Infinity;
  return Math.min(backOff.until, backOff.since + rules.max, cutShortAt);
}

/** The back-off after an attempt. It is `before` itself if nothing has changed. */
export function backOffAfter(
  before: BackOff | undefined,
  endpoint: Endpoint,
  { startedAt, outcome }: { startedAt: number; outcome: AttemptOutcome },
  now: number,
): BackOff | undefined {
  const rules = endpoint.profile.retry;
  const asks = rules.retryAfter?.endpointStatuses.includes(outcome.status ?? 0);
  const delay = asks ? requestedDelay(rules, outcome, now) : undefined;
  const end = endOfBackOff(before, endpoint);
  if (delay !== undefined) {
    const until = now + delay;
    return until > end ? { since: now, until, asker: askerOf(endpoint) } : before;
  }
  // An attempt that was already open when the receiver asked says nothing new.
  if (!before || startedAt <= before.since) return before;
  return startedAt >= end || !outcome.errorCode ? undefined : before;
}
