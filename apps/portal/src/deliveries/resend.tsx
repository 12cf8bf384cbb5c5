import { Group } from '@mantine/core';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../api/change';
import type { Delivery } from '../api/types';
import { useEndpoint, useMayChange } from '../endpoints/endpoint';
import { ChangeButton } from '../ui/change-button';

export function Resend({ base, delivery }: { base: string; delivery: Delivery }): ReactNode {
  const [, navigate] = useLocation();
  const mayChange = useMayChange(useEndpoint(delivery.endpoint_id).data);
  const of = { path: { id: delivery.id }, subject: 'The delivery' };
  const retry = useChange('POST /v1/workspaces/{ws}/deliveries/{id}/retry', {
    ...of,
    verb: 'retried',
  });
  const redeliver = useChange('POST /v1/workspaces/{ws}/deliveries/{id}/redeliver', {
    ...of,
    verb: 'sent again',
    onDone: ({ id }) => navigate(`${base}/${id}`),
  });
  if (!mayChange || delivery.erased) return null;
  return (
    <Group gap="xs">
      {delivery.state === 'failed' && (
        <ChangeButton variant="default" change={retry}>
          Retry now
        </ChangeButton>
      )}
      <ChangeButton
        variant={delivery.state === 'succeeded' ? 'default' : 'filled'}
        leftSection={<RotateCw size={14} />}
        change={redeliver}
      >
        Redeliver
      </ChangeButton>
    </Group>
  );
}
