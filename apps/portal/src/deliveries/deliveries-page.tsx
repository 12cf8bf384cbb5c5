import { NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useRead, useSession } from '../api/hooks';
import { nameOf } from '../endpoints/endpoint';
import { Page } from '../ui/page';
import { duration } from '../ui/wording';
import { DeliveryChart } from './chart';
import { DeliveryLog } from './delivery-log';

export function DeliveriesPage({ deliveryId }: { deliveryId?: string }): ReactNode {
  const { rules } = useSession();
  const [endpointId, setEndpointId] = useState('');
  const endpoints = useRead('GET /v1/workspaces/{ws}/endpoints', { query: { limit: 250 } });
  const options = endpoints.data?.data.map((item) => ({ value: item.id, label: nameOf(item) }));
  return (
    <Page
      title="Deliveries"
      hint={`Every event sent to your endpoints in the last ${duration(rules.log_retention_ms)}.`}
      actions={
        <NativeSelect
          aria-label="Endpoint"
          w={240}
          data={[{ value: '', label: 'All endpoints' }, ...(options ?? [])]}
          value={endpointId}
          onChange={(event) => setEndpointId(event.target.value)}
        />
      }
    >
      <DeliveryChart endpointId={endpointId} />
      <DeliveryLog base="/deliveries" endpointId={endpointId} openId={deliveryId} />
    </Page>
  );
}
