import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  LIVE_MS,
  type ReadOptions,
  RulesContext,
  useRead,
  useSession,
  useVersioned,
  type Versioned,
} from '../api/hooks';
import type { Endpoint, EndpointOffer } from '../api/types';
import { Loaded } from '../ui/loaded';

type Options = ReadOptions<Versioned<Endpoint>>;

export function useEndpoint(id: string, options?: Options): UseQueryResult<Versioned<Endpoint>> {
  return useVersioned('GET /v1/workspaces/{ws}/endpoints/{id}', { path: { id } }, options);
}

export function useOffer(id: string, own?: string): UseQueryResult<EndpointOffer> {
  return useRead(
    'GET /v1/portal/endpoints/{id}',
    { path: { id } },
    { own, refreshMs: 5 * LIVE_MS },
  );
}

/** An endpoint, with what the viewer may do with it. */
export interface Offered {
  readonly endpoint: Endpoint;
  readonly offer: EndpointOffer;
}

interface Props extends Options {
  readonly id: string;
  readonly children: (endpoint: Versioned<Endpoint>, offer: EndpointOffer) => ReactNode;
}

/** Loads an endpoint and what the viewer may do with it. Inside, `useRules` is of its own profile. */
export function WithEndpoint({ id, children, ...options }: Props): ReactNode {
  const endpointQuery = useEndpoint(id, options);
  const offerQuery = useOffer(id, options.own);
  return (
    <Loaded query={endpointQuery} quiet={options.own !== undefined}>
      {(endpoint) => (
        <Loaded query={offerQuery} quiet>
          {(offer) => <RulesContext value={offer.rules}>{children(endpoint, offer)}</RulesContext>}
        </Loaded>
      )}
    </Loaded>
  );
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
