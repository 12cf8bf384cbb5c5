import { Text } from '@mantine/core';
import { Inbox, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePages } from '../api/pages';
import type { Delivery } from '../api/types';
import { EndpointName } from '../endpoints/endpoint';
import { useAddress } from '../ui/address';
import type { Column } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { PagedTable } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { ExactTime, Status } from '../ui/values';
import { DeliveryDrawer } from './delivery-drawer';
import { resultOf, STATES } from './explanations';
import { LogFilters, useLogFilters } from './log-filters';
import { PERIODS } from './period';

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
      <Text>
        <Link href={href}>{delivery.event_type}</Link>
        {(delivery.test || delivery.redelivery) && (
          <Text span c="dimmed" size="xs" ml="xs" display="inline-block">
            {delivery.test ? 'test' : 'on request'}
          </Text>
        )}
      </Text>
      <Text c="dimmed" ff="monospace" size="xs">
        {delivery.event_id}
        {delivery.message_id !== delivery.event_id && (
          <Text span inherit display="block">
            {delivery.message_id}
          </Text>
        )}
      </Text>
      {showEndpoint && (
        <Text truncate hiddenFrom="md" size="xs">
          <EndpointName id={delivery.endpoint_id} />
        </Text>
      )}
      <Text hiddenFrom="sm" c="dimmed" size="xs">
        <ExactTime at={delivery.created_at} />
        {delivery.error_code && ` · ${resultOf(delivery)}`}
      </Text>
    </>
  );
}

export function DeliveryLog({ base, endpointId, openId }: Props): ReactNode {
  const { at } = useAddress();
  const { query, period } = useLogFilters();
  const pages = usePages(
    'GET /v1/workspaces/{ws}/deliveries',
    { ...query, endpoint_id: endpointId },
    { lastMs: period && PERIODS[period].span },
  );
  const hrefTo = (id: string): string => at(`${base}/${id}`);
  const hrefOf = ({ id }: Delivery): string => hrefTo(id);
  const endpoint: Column<Delivery> = {
    title: 'Endpoint',
    widestOnly: true,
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
    ...(endpointId ? [] : [endpoint]),
    {
      title: 'Status',
      width: 132,
      cell: (row) => (
        <>
          <Status {...STATES[row.state]} />
          {row.withdrawn && (
            <Text size="xs" mt={4} c="dimmed">
              Withdrawn
            </Text>
          )}
          {row.made_good_by && (
            <Text size="xs" mt={4} c="var(--good)">
              <Link href={hrefTo(row.made_good_by)}>Made good</Link>
            </Text>
          )}
        </>
      ),
    },
    { title: 'Result', width: 140, wideOnly: true, cell: resultOf },
    { title: 'Attempts', width: 92, widestOnly: true, cell: (row) => row.attempt_count },
    {
      title: 'Created',
      width: 205,
      wideOnly: true,
      cell: (row) => <ExactTime at={row.created_at} />,
    },
  ];
  const empty = [period, ...Object.values(query)].some(Boolean) ? (
    <Empty
      icon={SearchX}
      title="No deliveries match"
      text="Try fewer filters or a longer time. A search needs the whole id, reference or type, as it is written."
    />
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
      <LogFilters endpointId={endpointId} />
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
