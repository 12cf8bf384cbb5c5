import { Anchor, Drawer, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { LIVE_MS, useRead } from '../api/hooks';
import { path } from '../api/request';
import type { Delivery } from '../api/types';
import { EndpointName } from '../endpoints/endpoint';
import { useAddress } from '../ui/address';
import { CodeBlock } from '../ui/code-block';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Facts, Mono, Status, Time } from '../ui/values';
import { dateAndTime } from '../ui/wording';
import { Attempts } from './attempts';
import { explainFailure, GIVEN_UP, STATES, WAITING } from './explanations';
import { Resend } from './resend';

function nextAttempt(delivery: Delivery): ReactNode {
  if (delivery.dead_reason) return GIVEN_UP[delivery.dead_reason];
  if (delivery.waiting_for) return WAITING[delivery.waiting_for];
  const at = delivery.next_attempt_at;
  return (
    at && (
      <>
        {dateAndTime(at)} (<Time at={at} />)
      </>
    )
  );
}

function whyNoBody({ erased, withdrawn, withheld }: Delivery & { withheld: boolean }): string {
  if (erased) return 'The body was erased.';
  if (withdrawn && !withheld) return 'The event was withdrawn before this endpoint received it.';
  return withheld ? 'Only the endpoint’s owner can see this body.' : 'The body is no longer kept.';
}

function MadeGood({ base, by }: { base: string; by: string }): ReactNode {
  const text = 'Another delivery of this event to this endpoint succeeded, so nothing is missing.';
  return (
    <Notice tone="good" title="Made good: this event got through later" text={text}>
      <Anchor component={Link} href={useAddress().at(`${base}/${by}`)} mr="auto">
        See the delivery that succeeded
      </Anchor>
    </Notice>
  );
}

function Why({ delivery }: { delivery: Delivery }): ReactNode {
  if (delivery.erased) {
    const text = 'Its body and the replies to it are gone for good, so it cannot be sent again.';
    return <Notice tone="idle" title="This event’s content was erased" text={text} />;
  }
  if (delivery.withdrawn) {
    const text =
      delivery.state === 'succeeded' || delivery.made_good_by
        ? 'Its sender took it back after this endpoint had received it. Check whether your system acted on it.'
        : 'Its sender took it back, so it will not be sent.';
    return <Notice tone="idle" title="This event was withdrawn" text={text} />;
  }
  if (delivery.made_good_by) return null;
  if (delivery.state === 'cancelled') {
    const text =
      'Once it receives events again, redeliver this one, or recover all that it missed.';
    return <Notice tone="idle" title="The endpoint was off or blocked" text={text} />;
  }
  if (!delivery.error_code || delivery.state === 'succeeded') return null;
  const tone = delivery.state === 'dead' ? 'bad' : 'warn';
  return <Notice tone={tone} {...explainFailure(delivery.error_code, delivery.error_detail)} />;
}

function Details({ base, id }: { base: string; id: string }): ReactNode {
  const query = useRead(
    'GET /v1/workspaces/{ws}/deliveries/{id}',
    { path: { id } },
    {
      refreshMs: (delivery) => (delivery?.state === 'succeeded' ? 10 * LIVE_MS : LIVE_MS / 2),
    },
  );
  return (
    <Loaded query={query}>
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
          {delivery.made_good_by && <MadeGood base={base} by={delivery.made_good_by} />}
          <Why delivery={delivery} />
          <Facts
            of={{
              Endpoint: (
                <Anchor component={Link} href={path`/endpoints/${delivery.endpoint_id}`}>
                  <EndpointName id={delivery.endpoint_id} />
                </Anchor>
              ),
              Created: dateAndTime(delivery.created_at),
              'Next attempt': nextAttempt(delivery),
              'Event ID': <Mono>{delivery.event_id}</Mono>,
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
