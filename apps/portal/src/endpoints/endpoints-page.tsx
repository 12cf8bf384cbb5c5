import { Button } from '@mantine/core';
import { Plus, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/request';
import { useSession } from '../api/hooks';
import { usePages } from '../api/pages';
import type { Endpoint } from '../api/types';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { WhyNoAdding } from './adding';
import { endpointColumns } from './endpoint-columns';

const hrefOf = ({ id }: Endpoint): string => path`/endpoints/${id}`;

export function EndpointsPage(): ReactNode {
  const { branding, read_only, adding, rules } = useSession();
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
          columns={Object.values(endpointColumns(hrefOf, rules))}
          hrefOf={hrefOf}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
