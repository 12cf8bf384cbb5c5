import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient, Query } from './api-client';
import type { Delivery } from './delivery';

const POLL_MS = 1000;
/** Changes are seen in this many of the newest deliveries. */
const WATCHED = 1000;
const SHOWN_AT_FIRST = 10;

const versionOf = ({ id, state, attempt_count }: Delivery): string =>
  `${id} ${state} ${attempt_count}`;

/** The latest few deliveries, then each one that appears or changes, without end. */
export async function* followDeliveries(
  client: ApiClient,
  path: string,
  query: Query,
): AsyncGenerator<Delivery> {
  for (let seen: Set<string> | undefined; ; await sleep(POLL_MS)) {
    const { data } = await client.list<Delivery>(path, query, WATCHED);
    const known = seen ?? new Set(data.slice(SHOWN_AT_FIRST).map(versionOf));
    yield* data.filter((delivery) => !known.has(versionOf(delivery))).reverse();
    seen = new Set(data.map(versionOf));
  }
}
