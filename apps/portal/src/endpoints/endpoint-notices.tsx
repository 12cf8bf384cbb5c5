import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useEndpointHref } from '../api/surroundings';
import type { Endpoint } from '../api/types';
import { resultOf } from '../deliveries/explanations';
import { useAddress } from '../ui/address';
import { Notice } from '../ui/notice';
import type { Offered } from './endpoint';
import type { Health } from './health';
import { EndpointJobs } from './jobs/endpoint-jobs';
import { WaitingRetriesOffer } from './jobs/waiting-retries';
import { RecoveryProgress } from './recovery';

/** Leads from a failing endpoint straight to the delivery that explains it. */
function LatestFailure({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const address = useAddress();
  const href = useEndpointHref(endpoint.id);
  const latest = endpoint.held_up_by ?? endpoint.latest_delivery;
  if (!latest?.error_code || latest.state === 'succeeded') return null;
  const what = endpoint.held_up_by
    ? 'Later events wait for a delivery that failed'
    : 'The latest delivery failed';
  return (
    <Notice tone="bad" title={`${what}: ${resultOf(latest)}`}>
      <Anchor component={Link} href={address.at(`${href}/${latest.id}`)} mr="auto">
        See why, and what to do
      </Anchor>
    </Notice>
  );
}

interface Props extends Offered {
  readonly health: Health;
  /** Further notices, which go before the jobs. */
  readonly children?: ReactNode;
}

/** What is wrong with an endpoint, what is being done about it, and what could be. */
export function EndpointNotices({ endpoint, offer, health, children }: Props): ReactNode {
  return (
    <>
      {health.reason ? (
        <Notice tone={health.tone} {...health.reason} />
      ) : (
        <LatestFailure endpoint={endpoint} />
      )}
      {endpoint.filter_problem && (
        <Notice
          tone="warn"
          title="This filter may not do what it says"
          text={`It still runs, but would now be refused: it ${endpoint.filter_problem}`}
        />
      )}
      {endpoint.creator_left && (
        <Notice
          tone="idle"
          title={`The user who created this endpoint was ${endpoint.creator_left}`}
          text="They may still know its secret, or run its server. It belongs to the workspace."
        />
      )}
      {children}
      <EndpointJobs endpoint={endpoint} offer={offer} />
      <WaitingRetriesOffer endpoint={endpoint} offer={offer} />
      <RecoveryProgress endpoint={endpoint} />
    </>
  );
}
