import { Button, Text } from '@mantine/core';
import { Plus, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/request';
import { useSession } from '../api/hooks';
import { usePages } from '../api/pages';
import type { Endpoint } from '../api/types';
import { resultOf, STATES } from '../deliveries/explanations';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { PagedTable, type Column } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { Status, Time } from '../ui/values';
import { count } from '../ui/wording';
import { WhyNoAdding } from './adding';
import { nameOf } from './endpoint';
import { healthOf } from './health';

const hrefOf = ({ id }: Endpoint): string => path`/endpoints/${id}`;

function TwoLines({ first, second }: { first: ReactNode; second: ReactNode }): ReactNode {
  return (
    <>
      <Text truncate>{first}</Text>
      <Text truncate c="dimmed" size="xs">
        {second}
      </Text>
    </>
  );
}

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

function Health({ of }: { of: Endpoint }): ReactNode {
  return <Status {...healthOf(of, useSession().rules)} />;
}

const COLUMNS: Column<Endpoint>[] = [
  {
    title: 'Endpoint',
    cell: (row) => (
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
    ),
  },
  { title: 'Health', width: 120, cell: (row) => <Health of={row} /> },
  { title: 'Receives', width: 210, wideOnly: true, cell: subscription },
  { title: 'Latest delivery', width: 230, wideOnly: true, cell: latestDelivery },
];

export function EndpointsPage(): ReactNode {
  const { branding, read_only, adding } = useSession();
  const pages = usePages('GET /v1/workspaces/{ws}/endpoints');
  const isEmpty = pages.page.data?.data.length === 0;
  const add = !adding.refusal && (
    <Button component={Link} href="/endpoints/new" leftSection={<Plus size={15} />}>
      Add endpoint
    </Button>
  );
  const empty = (
    <Empty
      icon={Webhook}
      title="No endpoints yet"
      text={
        adding.refusal
          ? 'They will be listed here.'
          : 'Add a URL on your server, choose the events that you care about, and send it a test.'
      }
    >
      {add}
    </Empty>
  );
  return (
    <Page
      title="Endpoints"
      hint={`${branding.name} sends a signed request to these URLs when something happens.`}
      actions={!isEmpty && add}
    >
      {!read_only && <WhyNoAdding adding={adding} />}
      <Panel flush>
        <PagedTable
          label="Endpoints"
          pages={pages}
          columns={COLUMNS}
          hrefOf={hrefOf}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
