import { QueryClient } from '@tanstack/react-query';
import { ApiError } from './api-error';

/** Starts the key of each query that is read again after a change. */
export const LIVE = 'live';
export const SESSION_KEY = [LIVE, 'session'];

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.isTemporary,
    },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

/** Reads everything on the screen again. */
export const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: [LIVE] });
