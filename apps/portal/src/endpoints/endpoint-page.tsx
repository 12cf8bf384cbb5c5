import { Button, SimpleGrid } from '@mantine/core';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/request';
import { explainRefusal } from '../api/api-error';
import { LIVE_MS, useSession, type Versioned } from '../api/hooks';
import type { Endpoint, EndpointOffer } from '../api/types';
import { DeliveryChart } from '../deliveries/chart';
import { DeliveryLog } from '../deliveries/delivery-log';
import { useAddress } from '../ui/address';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Status } from '../ui/values';
import { EndpointActions } from './endpoint-actions';
import { EndpointNotices } from './endpoint-notices';
import { healthOf } from './health';
import { nameOf, useMayChange, WithEndpoint } from './endpoint';
import { BackfillOffer } from './jobs/backfill';
import { ReplayButton } from './jobs/replay-dialog';
import { SettingsPanel } from './settings-panel';
import { SigningPanel } from './signing/signing-panel';

function EditButton({ id }: { id: string }): ReactNode {
  const href = useAddress().at(path`/endpoints/${id}/edit`);
  return (
    <Button variant="default" component={Link} href={href} leftSection={<Pencil size={14} />}>
      Edit
    </Button>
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
          <EndpointActions endpoint={endpoint} offer={offer}>
            {!editRefusal && <EditButton id={endpoint.id} />}
          </EndpointActions>
        ) : (
          <ReplayButton endpoint={endpoint} offer={offer} />
        )
      }
    >
      <EndpointNotices endpoint={endpoint} offer={offer} health={health}>
        {whyNoEdit && whyNoEdit !== health.reason?.text && (
          <Notice tone="idle" title="You cannot edit this endpoint" text={whyNoEdit} />
        )}
      </EndpointNotices>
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
