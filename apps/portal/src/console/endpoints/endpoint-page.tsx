import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { LIVE_MS } from '../../api/hooks';
import { useEndpointHref } from '../../api/surroundings';
import type { Endpoint } from '../../api/types';
import { DeliveryChart } from '../../deliveries/chart';
import { DeliveryLog } from '../../deliveries/delivery-log';
import { nameOf, type Offered, WithEndpoint } from '../../endpoints/endpoint';
import { EndpointActions } from '../../endpoints/endpoint-actions';
import { EndpointNotices } from '../../endpoints/endpoint-notices';
import { healthOf } from '../../endpoints/health';
import { SettingsPanel } from '../../endpoints/settings-panel';
import { Page } from '../../ui/page';
import { Panel } from '../../ui/panel';
import { ExactTime, Facts, Mono, Status } from '../../ui/values';
import { Metadata } from '../parts/metadata';
import { useCurrentWorkspace, WorkspaceLink, WorkspaceName } from '../parts/workspace';

function About({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { user_id, scope, metadata } = endpoint;
  return (
    <Panel title="About">
      <Facts
        of={{
          Workspace: <WorkspaceLink id={useCurrentWorkspace().id} />,
          [scope === 'user' ? 'Owner' : 'Created by']: user_id && <Mono>{user_id}</Mono>,
          Profile: endpoint.profile,
          Signature: endpoint.signature === 'hmac' ? 'Shared secret' : 'Public key',
          Created: <ExactTime at={endpoint.created_at} />,
          Metadata: Object.keys(metadata).length > 0 && <Metadata of={metadata} />,
        }}
      />
    </Panel>
  );
}

function Content({ deliveryId, ...offered }: Offered & { deliveryId?: string }): ReactNode {
  const { endpoint } = offered;
  const { id: ws, base } = useCurrentWorkspace();
  const health = healthOf(endpoint);
  return (
    <Page
      title={nameOf(endpoint)}
      badge={<Status {...health} />}
      hint={endpoint.description}
      back={{ href: `${base}/endpoints`, label: <WorkspaceName id={ws} /> }}
      actions={<EndpointActions {...offered} />}
    >
      <EndpointNotices {...offered} health={health} />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <SettingsPanel endpoint={endpoint} />
        <About endpoint={endpoint} />
      </SimpleGrid>
      <DeliveryChart endpointId={endpoint.id} />
      <DeliveryLog
        base={useEndpointHref(endpoint.id)}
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
