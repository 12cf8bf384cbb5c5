import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRead, useSession } from '../api/hooks';
import type { Endpoint } from '../api/types';

export function useEndpoint(id: string, refreshMs?: number): UseQueryResult<Endpoint> {
  return useRead('GET /v1/workspaces/{ws}/endpoints/{id}', { path: { id } }, { refreshMs });
}

export const nameOf = ({ name, url }: Endpoint): string => name || url.replace(/^https?:\/\//i, '');

export function EndpointName({ id }: { id: string }): ReactNode {
  const { data, isPending } = useEndpoint(id);
  if (isPending) return '…';
  return data ? nameOf(data) : id;
}

/** The API decides; this only keeps the page from offering what it would refuse. */
export function useMayChange(endpoint: Endpoint | undefined): boolean {
  const { user, read_only } = useSession();
  if (read_only) return false;
  return endpoint?.scope === 'workspace' ? user.admin : endpoint?.user_id === user.id;
}
