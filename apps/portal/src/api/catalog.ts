import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useWorkspaceRequest } from './hooks';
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
    queryKey: ['catalog', { endpointId }],
    queryFn: () => readFrom(),
    staleTime: Infinity,
  });
}

/** Read for one type at a time: with their definitions, a large catalog's schemas are megabytes. */
export function useSchema(name: string): UseQueryResult<object | null> {
  const send = useWorkspaceRequest();
  const read = async (): Promise<object | null> => {
    const { data } = await send('GET /v1/workspaces/{ws}/event-types', {
      query: { name },
    });
    return data[0]?.schema ?? null;
  };
  return useQuery({ queryKey: ['catalog', name], queryFn: read, staleTime: Infinity });
}
