import { setTimeout as sleep } from 'node:timers/promises';
import type { QueryOf, Schemas } from '@hookjet/client';
import type { ApiClient } from './api-client';

export type Delivery = Schemas['DeliveryView'];
export type DeliveryQuery = QueryOf<'GET /v1/workspaces/{ws}/deliveries'>;

const POLL_MS = 1000;
/** Changes are seen in this many of the newest deliveries. */
const WATCHED = 1000;
const SHOWN_AT_FIRST = 10;

export const stateOf = ({ state, waiting_for, made_good_by, withdrawn }: Delivery): string => {
  const note = withdrawn ? 'withdrawn' : made_good_by ? 'made good' : waiting_for;
  return note ? `${state} (${note})` : state;
};

export const answerOf = ({
  error_code,
  response_status,
}: Delivery | Schemas['AttemptView']): string => String(error_code ?? response_status ?? '-');

const versionOf = ({ id, state, attempt_count }: Delivery): string =>
  `${id} ${state} ${attempt_count}`;

/** The latest few deliveries, then each one that appears or changes, without end. */
export async function* followDeliveries(
  client: ApiClient,
  ws: string,
  query: DeliveryQuery,
): AsyncGenerator<Delivery> {
  const request = { path: { ws }, query };
  for (let seen: Set<string> | undefined; ; await sleep(POLL_MS)) {
    const { data } = await client.list('GET /v1/workspaces/{ws}/deliveries', request, WATCHED);
    const known = seen ?? new Set(data.slice(SHOWN_AT_FIRST).map(versionOf));
    yield* data.filter((delivery) => !known.has(versionOf(delivery))).reverse();
    seen = new Set(data.map(versionOf));
  }
}
