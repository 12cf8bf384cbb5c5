import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Endpoint, Rules } from '../api/types';
import { resultOf, STATES } from '../deliveries/explanations';
import { type Column, TwoLines } from '../ui/data-table';
import { Status, Time } from '../ui/values';
import { count } from '../ui/wording';
import { nameOf } from './endpoint';
import { healthOf } from './health';

function subscription(endpoint: Endpoint): ReactNode {
  const { event_types: types, filter, scope, user_id, creator_left } = endpoint;
  const what = types.length > 1 ? count(types.length, 'event type') : (types[0] ?? 'All events');
  const whose = scope === 'workspace' ? 'Whole workspace' : `Only for ${user_id}`;
  return (
    <TwoLines
      first={filter ? `${what}, filtered` : what}
      second={creator_left ? `${whose}, creator left` : whose}
    />
  );
}

function Outcome({ of: latest }: { of: NonNullable<Endpoint['latest_delivery']> }): ReactNode {
  return (
    <>
      {resultOf(latest) ?? STATES[latest.state].label} · <Time at={latest.created_at} />
    </>
  );
}

function latestDelivery({ latest_delivery: latest }: Endpoint): ReactNode {
  if (!latest) return <Text c="dimmed">None yet</Text>;
  return <TwoLines first={latest.event_type} second={<Outcome of={latest} />} />;
}

type Part = 'name' | 'health' | 'receives' | 'latest';

/** `rules` are the workspace's, where they are known. */
export function endpointColumns<T extends Endpoint>(
  hrefOf: (row: T) => string,
  rules?: Rules,
): Record<Part, Column<T>> {
  const name = (row: T): ReactNode => (
    <>
      <TwoLines
        first={<Link href={hrefOf(row)}>{nameOf(row)}</Link>}
        second={row.name ? row.url : row.description}
      />
      {row.latest_delivery && (
        <Text hiddenFrom="sm" c="dimmed" size="xs">
          <Outcome of={row.latest_delivery} />
        </Text>
      )}
    </>
  );
  return {
    name: { title: 'Endpoint', cell: name },
    health: { title: 'Health', width: 120, cell: (row) => <Status {...healthOf(row, rules)} /> },
    receives: { title: 'Receives', width: 210, wideOnly: true, cell: subscription },
    latest: { title: 'Latest delivery', width: 230, wideOnly: true, cell: latestDelivery },
  };
}
