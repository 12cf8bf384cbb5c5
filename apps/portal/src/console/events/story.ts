import type { Schemas } from '@hookjet/api-types';
import type { UseQueryResult } from '@tanstack/react-query';
import { ApiError } from '../../api/api-error';
import { LIVE_MS, useFresh, useInWorkspace } from '../../api/hooks';
import { objectsIn } from '../../api/json-text';
import { bodyOf, exchange, request } from '../../api/request';
import type { Refusal } from '../refusals/refusal';
import { useCurrentWorkspace } from '../parts/workspace';

const EVENT = 'GET /v1/workspaces/{ws}/events/{id}';
const REFUSALS_SHOWN = 10;
const NEW_MS = 6000;

export type AcceptedEvent = Schemas['EventDetailView'] & {
  /** Its data, with the numbers as they were published. */
  readonly dataText: string | undefined;
  /** Its deliveries can reach the log up to five seconds after it does. */
  readonly isNew: boolean;
};

/** An id can have been refused, accepted, both or neither. */
export interface Story {
  readonly event: AcceptedEvent | undefined;
  /** Newest first. */
  readonly refusals: readonly Refusal[];
}

export function useStory(id: string): UseQueryResult<Story> {
  const workspace = useCurrentWorkspace().id;
  const parts = useInWorkspace()({ path: { id } });
  const readEvent = async (): Promise<AcceptedEvent | undefined> => {
    try {
      const answer = await exchange(EVENT, parts);
      const event = bodyOf<typeof EVENT>(answer);
      const isNew = Math.abs(Date.now() - Date.parse(event.accepted_at)) < NEW_MS;
      return { ...event, dataText: objectsIn(answer.text)(['data']), isNew };
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return undefined;
      throw error;
    }
  };
  const read = async (): Promise<Story> => {
    const query = { workspace, event_id: id, limit: REFUSALS_SHOWN };
    const [event, refusals] = await Promise.all([
      readEvent(),
      request('GET /v1/refusals', { query }),
    ]);
    return { event, refusals: refusals.data };
  };
  // An event that has just been sent reaches the log within a moment.
  return useFresh(['story', id], read, {
    refreshMs: (story) => (story?.event?.isNew === false ? LIVE_MS : LIVE_MS / 3),
  });
}
