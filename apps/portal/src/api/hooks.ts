import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useState } from 'react';
import { path, request, type Query, type RequestOptions } from './request';
import { useSession } from './session';

/** How often what is on the screen is read again. A hidden tab reads nothing. */
export const LIVE_MS = 3000;
const PAGE_SIZE = 20;

export interface Page<T> {
  readonly data: readonly T[];
  readonly next_cursor: string | null;
}

export type WorkspaceRequest = <T>(route: string, options?: RequestOptions) => Promise<T>;

export function useWorkspaceRequest(): WorkspaceRequest {
  const { id } = useSession().workspace;
  return (route, options) => request(path`/v1/workspaces/${id}` + route, options);
}

interface ReadOptions<T> {
  readonly query?: Query;
  readonly refreshMs?: number | ((latest: T | undefined) => number);
  /** Show the last answer while another query of the same list loads. */
  readonly keep?: boolean;
}

export function useRead<T>(route: string, options: ReadOptions<T> = {}): UseQueryResult<T> {
  const { query, refreshMs, keep } = options;
  const send = useWorkspaceRequest();
  return useQuery<T>({
    queryKey: ['workspace', route, query],
    queryFn: () => send<T>(route, { query }),
    refetchInterval:
      typeof refreshMs === 'function' ? ({ state }) => refreshMs(state.data) : refreshMs,
    staleTime: refreshMs ? 0 : 30_000,
    placeholderData: keep ? keepPreviousData : undefined,
  });
}

export interface Paged<T> {
  readonly page: UseQueryResult<Page<T>>;
  readonly previous?: () => void;
  readonly next?: () => void;
}

/** One page of a list, which keeps itself fresh. Other filters start from the first page. */
export function usePages<T>(route: string, filters: Query = {}): Paged<T> {
  const list = JSON.stringify([route, filters]);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  const cursors = trail.list === list ? trail.cursors : [];
  const query = { ...filters, limit: PAGE_SIZE, cursor: cursors.at(-1) };
  const page = useRead<Page<T>>(route, { query, refreshMs: LIVE_MS, keep: true });
  const following = page.isPlaceholderData ? null : page.data?.next_cursor;
  return {
    page,
    previous: cursors.length ? () => setTrail({ list, cursors: cursors.slice(0, -1) }) : undefined,
    next: following ? () => setTrail({ list, cursors: [...cursors, following] }) : undefined,
  };
}

/** A change, after which everything on the screen is read again. */
export function useChange<Result, Input = void>(
  change: (send: WorkspaceRequest, input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const send = useWorkspaceRequest();
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input) => change(send, input),
    onSuccess: () => void client.invalidateQueries({ queryKey: ['workspace'] }),
  });
}
