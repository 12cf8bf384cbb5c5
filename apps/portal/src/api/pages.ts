import type { ItemOf, ListRoute, Page, QueryOf } from '@hookjet/api-types';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { LIVE_MS, useRead } from './hooks';

const PAGE_SIZE = 20;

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
