import type {
  AnswerOf,
  ItemOf,
  ListRoute,
  Page,
  QueryOf,
  RequestOf,
  Route,
} from '@hookjet/api-types';
import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { createContext, useContext, useState } from 'react';
import { request, type RequestParts } from './request';
import type { Session } from './types';

/** How often what is on the screen is read again. A hidden tab reads nothing. */
export const LIVE_MS = 3000;
const PAGE_SIZE = 20;

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Only pages inside the shell have a session');
  return session;
}

/** What a route takes, but for the workspace, which is the session's. */
type Parts<R extends Route> = Omit<RequestOf<R>, 'path'> &
  (keyof RequestOf<R>['path'] extends 'ws'
    ? unknown
    : { readonly path: Omit<RequestOf<R>['path'], 'ws'> });

export type WorkspaceRequest = <R extends Route>(
  route: R,
  parts: NoInfer<Parts<R>>,
) => Promise<AnswerOf<R>>;

export function useWorkspaceRequest(): WorkspaceRequest {
  const { id: ws } = useSession().workspace;
  return (route, parts) => {
    const { path, ...rest } = parts as RequestParts;
    return request(route, { ...rest, path: { ...path, ws } });
  };
}

interface ReadOptions<T> {
  readonly refreshMs?: number | ((latest: T | undefined) => number);
  /** Show the last answer while another query of the same list loads. */
  readonly keep?: boolean;
}

export function useRead<R extends Route & `GET ${string}`>(
  route: R,
  parts: NoInfer<Parts<R>>,
  { refreshMs, keep }: NoInfer<ReadOptions<AnswerOf<R>>> = {},
): UseQueryResult<AnswerOf<R>> {
  const send = useWorkspaceRequest();
  return useQuery<AnswerOf<R>>({
    queryKey: ['workspace', route, parts],
    queryFn: () => send<R>(route, parts),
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
export function usePages<R extends ListRoute>(
  route: R,
  filters?: NoInfer<QueryOf<R>>,
): Paged<ItemOf<R>> {
  const list = JSON.stringify([route, filters]);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  const cursors = trail.list === list ? trail.cursors : [];
  const query = { ...filters, limit: PAGE_SIZE, cursor: cursors.at(-1) };
  const page = useRead<ListRoute>(route, { query }, { refreshMs: LIVE_MS, keep: true }) as Paged<
    ItemOf<R>
  >['page'];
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
