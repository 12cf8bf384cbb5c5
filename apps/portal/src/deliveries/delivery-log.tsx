import { Text } from '@mantine/core';
import { Inbox, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePages } from '../api/pages';
import type { Delivery } from '../api/types';
import { EndpointName } from '../endpoints/endpoint';
import { Empty } from '../ui/empty';
import { PagedTable, type Column } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { Status, Time } from '../ui/values';
import { DeliveryDrawer } from './delivery-drawer';
import { resultOf, STATES } from './explanations';
import { useLogFilters } from './log-filters';

interface Props {
  /** The address of the page that shows the log; a delivery opens one level below it. */
  readonly base: string;
  readonly endpointId?: string;
  readonly openId?: string;
}

function EventCell(props: { delivery: Delivery; href: string; showEndpoint: boolean }): ReactNode {
  const { delivery, href, showEndpoint } = props;
  return (
    <>
      <Text truncate>
        <Link href={href}>{delivery.event_type}</Link>
        {(delivery.test || delivery.redelivery) && (
          <Text span c="dimmed" size="xs" ml="xs">
            {delivery.test ? 'test' : 'redelivery'}
          </Text>
        )}
      </Text>
      {showEndpoint && (
        <Text truncate hiddenFrom="sm" size="xs">
          <EndpointName id={delivery.endpoint_id} />
        </Text>
      )}
      <Text hiddenFrom="sm" c="dimmed" size="xs">
        <Time at={delivery.created_at} />
        {delivery.error_code && ` · ${resultOf(delivery)}`}
      </Text>
    </>
  );
}

export function DeliveryLog({ base, endpointId, openId }: Props): ReactNode {
  const [fields, filters] = useLogFilters();
  const pages = usePages('GET /v1/workspaces/{ws}/deliveries', {
    ...filters,
    endpoint_id: endpointId,
  });
  const hrefOf = ({ id }: Delivery): string => `${base}/${id}`;
  const source: Column<Delivery> = endpointId
    ? {
        title: 'Event ID',
        cell: (row) => (
          <Text truncate c="dimmed" ff="monospace" size="xs">
            {row.event_id}
          </Text>
        ),
      }
    : {
        title: 'Endpoint',
        cell: (row) => (
          <Text truncate>
            <EndpointName id={row.endpoint_id} />
          </Text>
        ),
      };
  const columns: Column<Delivery>[] = [
    {
      title: 'Event',
      cell: (row) => <EventCell delivery={row} href={hrefOf(row)} showEndpoint={!endpointId} />,
    },
    { ...source, wideOnly: true },
    { title: 'Status', width: 132, cell: (row) => <Status {...STATES[row.state]} /> },
    { title: 'Result', width: 140, wideOnly: true, cell: resultOf },
    { title: 'Attempts', width: 92, wideOnly: true, cell: (row) => row.attempt_count },
    { title: 'Created', width: 145, wideOnly: true, cell: (row) => <Time at={row.created_at} /> },
  ];
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty icon={SearchX} title="No deliveries match" text="Try fewer filters or a longer time." />
  ) : (
    <Empty
      icon={Inbox}
      title="No deliveries yet"
      text="They appear here as they happen. Send a test from an endpoint’s page to see one now."
    />
  );
  return (
    <Panel
      title="Delivery log"
      actions={
        <Text c="dimmed" size="xs">
          Updates by itself
        </Text>
      }
      flush
    >
      {fields}
      <PagedTable
        label="Deliveries"
        pages={pages}
        columns={columns}
        hrefOf={hrefOf}
        empty={empty}
      />
      <DeliveryDrawer base={base} id={openId} />
    </Panel>
  );
}
