import { Anchor, Divider, Group, Stack, Text, Title } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { LIVE_MS, useRead } from '../../api/hooks';
import { useEndpointHref } from '../../api/surroundings';
import type { Delivery } from '../../api/types';
import { Attempts } from '../../deliveries/attempts';
import { DeliveryNotices, nextAttempt, useDelivery } from '../../deliveries/delivery';
import { STATES } from '../../deliveries/explanations';
import { Resend } from '../../deliveries/resend';
import { EndpointLink, useEndpoint } from '../../endpoints/endpoint';
import { Loaded } from '../../ui/loaded';
import { Panel } from '../../ui/panel';
import { ExactTime, Facts, Mono, Status } from '../../ui/values';
import { withFilters } from '../hrefs';

/** Of those that came after the first. The endpoint's log has any others. */
const LATEST_SHOWN = 3;
const MADE_GOOD = { tone: 'good', label: 'Arrived later' } as const;

interface Props {
  readonly base: string;
  readonly id: string;
  /** The latest delivery has the action that sends the event. */
  readonly isLatest: boolean;
  readonly heading: ReactNode;
}

function OneDelivery({ base, id, isLatest, heading }: Props): ReactNode {
  return (
    <Loaded query={useDelivery(id)}>
      {(delivery) => (
        <Stack gap="sm">
          <Group justify="space-between" gap="sm">
            <Group gap="xs" miw={0}>
              {heading}
              <Status {...(delivery.made_good_by ? MADE_GOOD : STATES[delivery.state])} />
            </Group>
            {isLatest && <Resend base={base} delivery={delivery} />}
          </Group>
          <DeliveryNotices base={base} delivery={delivery} />
          <Facts
            of={{
              URL: <EndpointUrl id={delivery.endpoint_id} />,
              'Next attempt': nextAttempt(delivery),
              Delivery: (
                <Anchor component={Link} href={`${base}/${id}`}>
                  <Mono>{id}</Mono>
                </Anchor>
              ),
            }}
          />
          <Attempts attempts={delivery.attempts} startsClosed={delivery.state === 'succeeded'} />
        </Stack>
      )}
    </Loaded>
  );
}

function EndpointUrl({ id }: { id: string }): ReactNode {
  return <Mono>{useEndpoint(id).data?.url}</Mono>;
}

/** What one endpoint was sent of an event: its first delivery, and those that were asked for since. */
export function EndpointDeliveries({ first, base }: { first: Delivery; base: string }): ReactNode {
  const { endpoint_id, event_id, created_at: since } = first;
  const { data } = useRead(
    'GET /v1/workspaces/{ws}/deliveries',
    { query: { endpoint_id, event_id, since, limit: LATEST_SHOWN + 1 } },
    { refreshMs: LIVE_MS },
  );
  const later = data?.data.filter(({ id }) => id !== first.id) ?? [];
  const logHref = withFilters(useEndpointHref(endpoint_id), { search: event_id });
  const name = (
    <Title order={3} size="h2">
      <EndpointLink id={endpoint_id} />
    </Title>
  );
  return (
    <Panel>
      <Stack>
        <OneDelivery base={base} id={first.id} isLatest={later.length === 0} heading={name} />
        {later.length > LATEST_SHOWN && (
          <Anchor component={Link} href={logHref} mr="auto">
            See all its deliveries to this endpoint
          </Anchor>
        )}
        {later
          .slice(0, LATEST_SHOWN)
          .toReversed()
          .map(({ id, created_at }) => (
            <Fragment key={id}>
              <Divider color="var(--line)" />
              <OneDelivery
                base={base}
                id={id}
                isLatest={id === later[0]?.id}
                heading={
                  <Text fw={600}>
                    Sent again, <ExactTime at={created_at} />
                  </Text>
                }
              />
            </Fragment>
          ))}
      </Stack>
    </Panel>
  );
}
