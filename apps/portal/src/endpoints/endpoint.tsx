import type { Route } from '@hookjet/api-types';
import { Anchor } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import {
  LIVE_MS,
  type ReadOptions,
  RulesContext,
  useFresh,
  useInWorkspace,
  useVersioned,
  type Versioned,
} from '../api/hooks';
import { request } from '../api/request';
import { site } from '../api/site';
import { type Reader, useEndpointHref, useReader } from '../api/surroundings';
import type { Endpoint, EndpointOffer } from '../api/types';
import { Loaded } from '../ui/loaded';

type Options = ReadOptions<Versioned<Endpoint>>;

export function useEndpoint(id: string, options?: Options): UseQueryResult<Versioned<Endpoint>> {
  return useVersioned('GET /v1/workspaces/{ws}/endpoints/{id}', { path: { id } }, options);
}

export function useOffer(id: string, own?: string): UseQueryResult<EndpointOffer> {
  const parts = useInWorkspace()({ path: { id } });
  const read = (): Promise<EndpointOffer> => request(site().offerRoute, parts);
  return useFresh(['offer', id], read, { own, refreshMs: 5 * LIVE_MS });
}

/** The offer goes by the endpoint's state and its owner, but knows nothing of an operator's role. */
function narrowed(
  offer: EndpointOffer,
  endpoint: Endpoint,
  { userId, may }: Reader,
): EndpointOffer {
  const refusalOf = (route: Route): string | null =>
    userId !== undefined || may(route, endpoint) ? null : 'ROLE_REQUIRED';
  return {
    ...offer,
    replay_refusal:
      offer.replay_refusal ?? refusalOf('POST /v1/workspaces/{ws}/endpoints/{id}/replays'),
    retry_refusal:
      offer.retry_refusal ?? refusalOf('POST /v1/workspaces/{ws}/endpoints/{id}/retry-waiting'),
  };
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
  const reader = useReader();
  return (
    <Loaded query={endpointQuery} quiet={options.own !== undefined}>
      {(endpoint) => (
        <Loaded query={offerQuery} quiet>
          {(offer) => (
            <RulesContext value={offer.rules}>
              {children(endpoint, narrowed(offer, endpoint, reader))}
            </RulesContext>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

export const nameOf = ({ name, url }: Pick<Endpoint, 'name' | 'url'>): string =>
  name || url.replace(/^https?:\/\//i, '');

export function EndpointName({ id }: { id: string }): ReactNode {
  const { data, isPending } = useEndpoint(id);
  if (isPending) return '…';
  return data ? nameOf(data) : id;
}

export function EndpointLink({ id }: { id: string }): ReactNode {
  return (
    <Anchor component={Link} href={useEndpointHref(id)} inherit>
      <EndpointName id={id} />
    </Anchor>
  );
}

export function useMayChange(
  endpoint: Endpoint | undefined,
  route: Route = 'PATCH /v1/workspaces/{ws}/endpoints/{id}',
): boolean {
  const { may } = useReader();
  return endpoint !== undefined && may(route, endpoint);
}
