import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useInWorkspace, useWorkspaceRequest } from './hooks';
import { objectsIn } from './json-text';
import { requestText } from './request';
import { useWorkspaceId } from './surroundings';
import type { EventType } from './types';

/**
 * The workspace's, or that of an endpoint's profile, without the schemas. Empty where the provider
 * lists no types, and so may send any.
 */
export function useCatalog(endpointId?: string): UseQueryResult<readonly EventType[]> {
  const send = useWorkspaceRequest();
  const readFrom = async (cursor?: string): Promise<readonly EventType[]> => {
    const { data, next_cursor } = await send('GET /v1/workspaces/{ws}/event-types', {
      query: { cursor, schemas: 'false', endpoint_id: endpointId },
    });
    return next_cursor ? [...data, ...(await readFrom(next_cursor))] : data;
  };
  return useQuery({
    queryKey: ['catalog', useWorkspaceId(), { endpointId }],
    queryFn: () => readFrom(),
    staleTime: Infinity,
  });
}

/** Indented JSON, whose numbers are as the provider wrote them. */
export interface TypeTexts {
  readonly example: string | undefined;
  readonly schema: string | undefined;
}

function textsIn(page: string): TypeTexts {
  const textAt = objectsIn(page);
  return { example: textAt(['data', 0, 'example']), schema: textAt(['data', 0, 'schema']) };
}

/** Read for one type at a time: with their definitions, a large catalog's schemas are megabytes. */
export function useTypeTexts(name: string): UseQueryResult<TypeTexts> {
  const parts = useInWorkspace()({ query: { name } });
  const read = async (): Promise<TypeTexts> =>
    textsIn(await requestText('GET /v1/workspaces/{ws}/event-types', parts));
  return useQuery({ queryKey: ['catalog', parts], queryFn: read, staleTime: Infinity });
}
