import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from '../api/request';

export const SESSION_KEY = 'session';

export const isUnauthorized = (error: unknown): boolean =>
  error instanceof ApiError && error.status === 401;

/** Any request may be the first to learn that the link has run out; the session decides. */
function recheckSession(error: Error): void {
  if (isUnauthorized(error)) void queryClient.invalidateQueries({ queryKey: [SESSION_KEY] });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (query.queryKey[0] !== SESSION_KEY) recheckSession(error);
    },
  }),
  mutationCache: new MutationCache({ onError: recheckSession }),
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.isTemporary,
    },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});
