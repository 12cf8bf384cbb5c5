import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useWorkspaceRequest, type Page } from './hooks';

export interface EventType {
  readonly name: string;
  readonly description: string | null;
  readonly schema: object | null;
  readonly example: object | null;
  readonly collapse_window: string | null;
}

/** All of it. Empty where the provider lists no types, and so may send any. */
export function useCatalog(): UseQueryResult<readonly EventType[]> {
  const send = useWorkspaceRequest();
  const readFrom = async (cursor?: string): Promise<readonly EventType[]> => {
    const { data, next_cursor } = await send<Page<EventType>>('/event-types', {
      query: { cursor },
    });
    return next_cursor ? [...data, ...(await readFrom(next_cursor))] : data;
  };
  return useQuery({ queryKey: ['catalog'], queryFn: () => readFrom(), staleTime: Infinity });
}
