import { Anchor, Drawer, Group, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useContext } from 'react';
import { Link, useLocation } from 'wouter';
import { site } from '../api/site';
import { WorkspaceContext } from '../api/surroundings';
import type { Delivery } from '../api/types';
import { EndpointLink } from '../endpoints/endpoint';
import { useAddress } from '../ui/address';
import { CodeBlock } from '../ui/code-block';
import { Loaded } from '../ui/loaded';
import { Facts, Mono, Status } from '../ui/values';
import { dateAndTime } from '../ui/wording';
import { Attempts } from './attempts';
import { DeliveryNotices, nextAttempt, useDelivery } from './delivery';
import { STATES } from './explanations';
import { Resend } from './resend';

function whyNoBody({ erased, withdrawn, withheld }: Delivery & { withheld: boolean }): string {
  if (erased) return 'The body was erased.';
  if (withdrawn && !withheld) return 'The event was withdrawn before this endpoint received it.';
  return withheld ? site().whyWithheld : 'The body is no longer kept.';
}

function EventId({ id }: { id: string }): ReactNode {
  const href = useContext(WorkspaceContext)?.eventHref?.(id);
  const text = <Mono>{id}</Mono>;
  return href ? (
    <Anchor component={Link} href={href}>
      {text}
    </Anchor>
  ) : (
    text
  );
}

function Details({ base, id }: { base: string; id: string }): ReactNode {
  return (
    <Loaded query={useDelivery(id)}>
      {(delivery) => (
        <Stack gap="lg">
          <Group justify="space-between" gap="sm">
            <Group gap="xs">
              <Title order={3} size="h1">
                {delivery.event_type}
              </Title>
              <Status {...STATES[delivery.state]} />
            </Group>
            <Resend base={base} delivery={delivery} />
          </Group>
          <DeliveryNotices base={base} delivery={delivery} />
          <Facts
            of={{
              Endpoint: <EndpointLink id={delivery.endpoint_id} />,
              Created: dateAndTime(delivery.created_at),
              'Next attempt': nextAttempt(delivery),
              'Event ID': <EventId id={delivery.event_id} />,
              'Sent with ID': delivery.message_id !== delivery.event_id && (
                <Mono>{delivery.message_id}</Mono>
              ),
              Reference: delivery.reference && <Mono>{delivery.reference}</Mono>,
              'Delivery ID': <Mono>{delivery.id}</Mono>,
            }}
          />
          <Stack gap="xs">
            <Title order={3}>Attempts</Title>
            <Attempts attempts={delivery.attempts} />
          </Stack>
          <Stack gap="xs">
            <Title order={3}>Body</Title>
            {delivery.body === null ? (
              <Text c="dimmed">{whyNoBody(delivery)}</Text>
            ) : (
              <CodeBlock label="Body" text={delivery.body} language="json" />
            )}
          </Stack>
        </Stack>
      )}
    </Loaded>
  );
}

export function DeliveryDrawer({ base, id }: { base: string; id?: string }): ReactNode {
  const [, navigate] = useLocation();
  const { at } = useAddress();
  return (
    <Drawer
      opened={id !== undefined}
      onClose={() => navigate(at(base))}
      title="Delivery"
      position="right"
      size={680}
      padding="lg"
    >
      {id !== undefined && <Details key={id} base={base} id={id} />}
    </Drawer>
  );
}
