import { Anchor, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/request';
import { explainRefusal } from '../api/api-error';
import { LIVE_MS, useSession, type Versioned } from '../api/hooks';
import type { Endpoint, EndpointOffer } from '../api/types';
import { DeliveryChart } from '../deliveries/chart';
import { DeliveryLog } from '../deliveries/delivery-log';
import { resultOf } from '../deliveries/explanations';
import { useAddress } from '../ui/address';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Status } from '../ui/values';
import { EndpointActions } from './endpoint-actions';
import { healthOf } from './health';
import { nameOf, useMayChange, WithEndpoint } from './endpoint';
import { BackfillOffer } from './jobs/backfill';
import { EndpointJobs } from './jobs/endpoint-jobs';
import { ReplayButton } from './jobs/replay-dialog';
import { WaitingRetriesOffer } from './jobs/waiting-retries';
import { RecoveryProgress } from './recovery';
import { SettingsPanel } from './settings-panel';
import { SigningPanel } from './signing/signing-panel';

/** Leads from a failing endpoint straight to the delivery that explains it. */
function LatestFailure({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const address = useAddress();
  const latest = endpoint.held_up_by ?? endpoint.latest_delivery;
  if (!latest?.error_code || latest.state === 'succeeded') return null;
  const what = endpoint.held_up_by
    ? 'Later events wait for a delivery that failed'
    : 'The latest delivery failed';
  return (
    <Notice tone="bad" title={`${what}: ${resultOf(latest)}`}>
      <Anchor
        component={Link}
        href={address.at(path`/endpoints/${endpoint.id}/${latest.id}`)}
        mr="auto"
      >
        See why, and what to do
      </Anchor>
    </Notice>
  );
}

interface Props {
  readonly endpoint: Versioned<Endpoint>;
  readonly offer: EndpointOffer;
  readonly deliveryId?: string;
}

function Content({ endpoint, offer, deliveryId }: Props): ReactNode {
  const editRefusal = offer.edit_refusal;
  const mayChange = useMayChange(endpoint);
  const { read_only, rules } = useSession();
  const health = healthOf(endpoint, rules);
  const whyNoEdit = read_only || !editRefusal ? undefined : explainRefusal(editRefusal);
  return (
    <Page
      title={nameOf(endpoint)}
      badge={<Status {...health} />}
      hint={endpoint.description}
      back={{ href: '/endpoints', label: 'Endpoints' }}
      actions={
        mayChange ? (
          <EndpointActions endpoint={endpoint} offer={offer} />
        ) : (
          <ReplayButton endpoint={endpoint} offer={offer} />
        )
      }
    >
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
      {whyNoEdit && whyNoEdit !== health.reason?.text && (
        <Notice tone="idle" title="You cannot edit this endpoint" text={whyNoEdit} />
      )}
      <EndpointJobs endpoint={endpoint} offer={offer} />
      <WaitingRetriesOffer endpoint={endpoint} offer={offer} />
      <RecoveryProgress endpoint={endpoint} />
      <BackfillOffer endpoint={endpoint} offer={offer} />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <SettingsPanel endpoint={endpoint} />
        <SigningPanel endpoint={endpoint} />
      </SimpleGrid>
      <DeliveryChart endpointId={endpoint.id} />
      <DeliveryLog
        base={path`/endpoints/${endpoint.id}`}
        endpointId={endpoint.id}
        openId={deliveryId}
      />
    </Page>
  );
}

export function EndpointPage({ id, deliveryId }: { id: string; deliveryId?: string }): ReactNode {
  return (
    <WithEndpoint id={id} refreshMs={LIVE_MS}>
      {(endpoint, offer) => <Content endpoint={endpoint} offer={offer} deliveryId={deliveryId} />}
    </WithEndpoint>
  );
}
