import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead, useSession } from '../api/hooks';
import { nameOf } from '../endpoints/endpoint';
import { useAddress } from '../ui/address';
import { Page } from '../ui/page';
import { duration } from '../ui/wording';
import { DeliveryChart } from './chart';
import { DeliveryLog } from './delivery-log';

export function DeliveriesPage({ deliveryId }: { deliveryId?: string }): ReactNode {
  const { rules } = useSession();
  const address = useAddress();
  const endpointId = address.get('endpoint').trim();
  const endpoints = useRead('GET /v1/workspaces/{ws}/endpoints', { query: { limit: 250 } });
  const options =
    endpoints.data?.data.map((item) => ({ value: item.id, label: nameOf(item) })) ?? [];
  // The address may name one that was deleted, which must not pass for all of them.
  if (endpointId && !options.some(({ value }) => value === endpointId)) {
    options.push({ value: endpointId, label: endpointId });
  }
  return (
    <Page
      title="Deliveries"
      hint={`Every event sent to your endpoints in the last ${duration(rules.log_retention_ms)}.`}
      actions={
        <NativeSelect
          aria-label="Endpoint"
          w={240}
          data={[{ value: '', label: 'All endpoints' }, ...options]}
          value={endpointId}
          onChange={(event) => address.filter({ endpoint: event.target.value })}
        />
      }
    >
      <DeliveryChart endpointId={endpointId} />
      <DeliveryLog base="/deliveries" endpointId={endpointId} openId={deliveryId} />
    </Page>
  );
}
