import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Endpoint } from '../api/endpoint';
import { useRead } from '../api/hooks';
import { path } from '../api/request';

export function useEndpoint(id: string, refreshMs?: number): UseQueryResult<Endpoint> {
  return useRead(path`/endpoints/${id}`, { refreshMs });
}

export const nameOf = ({ name, url }: Endpoint): string => name || url.replace(/^https?:\/\//i, '');

export function EndpointName({ id }: { id: string }): ReactNode {
  const { data, isPending } = useEndpoint(id);
  if (isPending) return '…';
  return data ? nameOf(data) : id;
}
