import type { ItemOf, ListRoute, Page, QueryOf } from '@hookjet/api-types';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { CURSORS, useAddress } from '../ui/address';
import { ApiError } from './api-error';
import { LIVE_MS, useFresh, useInWorkspace } from './hooks';
import { request, type RequestParts } from './request';

const PAGE_SIZE = 20;
const CURSOR = /^[\w-]{1,2048}$/;

export interface Paged<T> {
  readonly page: UseQueryResult<Page<T>>;
  readonly previous?: () => void;
  readonly next?: () => void;
}

const isBadCursor = (error: unknown): boolean =>
  error instanceof ApiError && error.faults.some(({ location }) => location === 'cursor');

interface Options {
  /** The list goes back that far from the moment of each refresh. */
  readonly lastMs?: number;
  readonly path?: RequestParts['path'];
  /** For a list that is dear to read. */
  readonly refreshMs?: number;
}

/** The page of a list that the address names, which keeps itself fresh. */
export function usePages<R extends ListRoute>(
  route: R,
  filters?: NoInfer<QueryOf<R>>,
  { lastMs, path, refreshMs = LIVE_MS }: Options = {},
): Paged<ItemOf<R>> {
  const inWorkspace = useInWorkspace();
  const address = useAddress();
  const cursors = address.getAll(CURSORS).filter((cursor) => CURSOR.test(cursor));
  const query = { ...filters, limit: PAGE_SIZE, cursor: cursors.at(-1) };
  const read = (): Promise<Page<ItemOf<R>>> => {
    const period = lastMs ? { since: new Date(Date.now() - lastMs).toISOString() } : {};
    const parts = inWorkspace({ path, query: { ...query, ...period } });
    return request<ListRoute>(route, parts) as Promise<Page<ItemOf<R>>>;
  };
  const page = useFresh([route, path, query, lastMs], read, { refreshMs, keep: true });

  const shown = page.isPlaceholderData ? undefined : page.data;
  const following = shown?.next_cursor;
  // An old address can name a page that has gone, which must not pass for an empty list.
  const isGone = isBadCursor(page.error) || (shown?.data.length === 0 && !following);
  useEffect(() => {
    if (isGone && query.cursor) address.set({ [CURSORS]: [] }, { replace: true });
  });
  const turnTo = (trail: string[]) => (): void => address.set({ [CURSORS]: trail });
  return {
    page,
    previous: cursors.length > 0 ? turnTo(cursors.slice(0, -1)) : undefined,
    next: following ? turnTo([...cursors, following]) : undefined,
  };
}
