import type { AnswerOf, RequestOf, Route } from '@hookjet/api-types';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { LIVE } from './query-client';
import { bodyOf, exchange, request, type RequestParts } from './request';
import { useWorkspaceId } from './surroundings';
import type { Rules, Session } from './types';

/** How often what is on the screen is read again. A hidden tab reads nothing. */
export const LIVE_MS = 3000;

/** Only the portal has one, so what the console shares with it must not ask for it. */
export const SessionContext = createContext<Session | null>(null);
/** Set around what shows one endpoint, which may have a profile of its own. */
export const RulesContext = createContext<Rules | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Only the pages of the portal have a session');
  return session;
}

/** What the profile says: the endpoint's inside `WithEndpoint`, or else the workspace's. */
export function useRules(): Rules {
  const usual = useContext(SessionContext)?.rules;
  const rules = useContext(RulesContext) ?? usual;
  if (!rules) throw new Error('Outside the portal, only an endpoint has rules');
  return rules;
}

/** The values in a route's path, where the workspace is the current one unless it is given. */
export type PathOf<R extends Route> = R extends Route
  ? keyof RequestOf<R>['path'] extends 'ws'
    ? { readonly path?: { readonly ws: string } }
    : { readonly path: Omit<RequestOf<R>['path'], 'ws'> & { readonly ws?: string } }
  : never;

type Parts<R extends Route> = Omit<RequestOf<R>, 'path'> & PathOf<R>;

/** Adds the current workspace to a request's path. */
export function useInWorkspace(): (parts: object) => RequestParts {
  const ws = useWorkspaceId() ?? '';
  return (parts: RequestParts) => ({ ...parts, path: { ws, ...parts.path } });
}

export type WorkspaceRequest = <R extends Route>(
  route: R,
  parts: NoInfer<Parts<R>>,
) => Promise<AnswerOf<R>>;

/** For requests that change nothing. The others go through `useChange`. */
export function useWorkspaceRequest(): WorkspaceRequest {
  const inWorkspace = useInWorkspace();
  return (route, parts) => request(route, inWorkspace(parts));
}

type ReadRoute = Route & `GET ${string}`;

export interface ReadOptions<T> {
  readonly refreshMs?: number | ((latest: T | undefined) => number);
  /** While another query loads, `Loaded` keeps the room that the last answer took. */
  readonly keep?: boolean;
  /** Shares no answer with the rest of the page, as for a form, which must start from the latest. */
  readonly own?: string;
}

export function useFresh<T>(
  key: readonly unknown[],
  read: () => Promise<T>,
  { refreshMs, keep, own }: ReadOptions<T>,
): UseQueryResult<T> {
  return useQuery<T>({
    queryKey: [LIVE, useWorkspaceId(), ...key, own],
    queryFn: read,
    refetchInterval:
      typeof refreshMs === 'function' ? ({ state }) => refreshMs(state.data) : refreshMs,
    staleTime: refreshMs ? 0 : 30_000,
    // What has left the screen is dropped, so that a page never opens on old values.
    gcTime: 0,
    placeholderData: keep ? keepPreviousData : undefined,
  });
}

export function useRead<R extends ReadRoute>(
  route: R,
  parts: NoInfer<Parts<R>>,
  options: NoInfer<ReadOptions<AnswerOf<R>>> = {},
): UseQueryResult<AnswerOf<R>> {
  const send = useWorkspaceRequest();
  return useFresh([route, parts], () => send<R>(route, parts), options);
}

/** With its `ETag`, for the `version` of a change. */
export type Versioned<T> = T & { readonly version: string | undefined };

export function useVersioned<R extends ReadRoute>(
  route: R,
  parts: NoInfer<Parts<R>>,
  options: NoInfer<ReadOptions<Versioned<AnswerOf<R>>>> = {},
): UseQueryResult<Versioned<AnswerOf<R>>> {
  const inWorkspace = useInWorkspace();
  const read = async (): Promise<Versioned<AnswerOf<R>>> => {
    const answer = await exchange(route, inWorkspace(parts));
    const version = answer.headers.get('etag') ?? undefined;
    return Object.assign({ version }, bodyOf<R>(answer));
  };
  return useFresh([route, parts, 'versioned'], read, options);
}
