import type { Endpoint } from '@hookjet/storage';

/** What an endpoint's `ETag` stands for: its settings, and nothing that its traffic changes. */
export function versionOf(endpoint: Endpoint): unknown {
  const { uid, updatedAt, url, name, description, eventTypes, filter, ordered } = endpoint;
  // The settings count too, because two changes can share a millisecond.
  const settings = [url, name, description, eventTypes, filter, ordered, endpoint.rateLimit];
  return [uid, updatedAt, settings, endpoint.profile, endpoint.status];
}

/** Runs inside a change, on the endpoint as it then is, and throws to stop it. */
export type Precondition = (endpoint: Endpoint) => void;
