import { Button, Group } from '@mantine/core';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../api/hooks';
import type { Delivery } from '../api/types';
import { useEndpoint, useMayChange } from '../endpoints/endpoint';
import { toast, toastError } from '../ui/toast';

export function Resend({ base, delivery }: { base: string; delivery: Delivery }): ReactNode {
  const [, navigate] = useLocation();
  const mayChange = useMayChange(useEndpoint(delivery.endpoint_id).data);
  const resend = useChange((send, how: 'retry' | 'redeliver') =>
    send(`POST /v1/workspaces/{ws}/deliveries/{id}/${how}`, { path: { id: delivery.id } }),
  );
  const retry = (): void =>
    resend.mutate('retry', { onError: toastError, onSuccess: () => toast('Trying again now.') });
  const redeliver = (): void =>
    resend.mutate('redeliver', {
      onError: toastError,
      onSuccess: ({ id }) => {
        toast('Sent again. This is the new delivery.');
        navigate(`${base}/${id}`);
      },
    });
  if (!mayChange || delivery.erased) return null;
  const running = resend.isPending ? resend.variables : undefined;
  return (
    <Group gap="xs">
      {delivery.state === 'failed' && (
        <Button variant="default" loading={running === 'retry'} onClick={retry}>
          Retry now
        </Button>
      )}
      <Button
        variant={delivery.state === 'succeeded' ? 'default' : 'filled'}
        leftSection={<RotateCw size={14} />}
        loading={running === 'redeliver'}
        onClick={redeliver}
      >
        Redeliver
      </Button>
    </Group>
  );
}
