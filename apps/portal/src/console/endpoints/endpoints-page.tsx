import type { Schemas } from '@hookjet/api-types';
import { Text } from '@mantine/core';
import { SearchX, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../../api/pages';
import { endpointColumns } from '../../endpoints/endpoint-columns';
import { healthOf } from '../../endpoints/health';
import { useAddress } from '../../ui/address';
import type { Column } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Page } from '../../ui/page';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { Status } from '../../ui/values';
import { endpointHref } from '../hrefs';
import { OnPhone } from '../parts/columns';
import { ChoiceFilter, Filters, TextFilter } from '../parts/filters';
import { WorkspaceName } from '../parts/workspace';
import { Symptoms, Troubles, TROUBLES } from './troubles';

type Row = Schemas['EndpointWithHealth'];

const hrefOf = ({ workspace, id }: Row): string => endpointHref(workspace, id);

const { name, latest } = endpointColumns(hrefOf);

const COLUMNS: Column<Row>[] = [
  {
    ...name,
    cell: (row) => (
      <>
        {name.cell(row)}
        <OnPhone>
          <WorkspaceName id={row.workspace} />
        </OnPhone>
      </>
    ),
  },
  {
    title: 'Workspace',
    width: 160,
    wideOnly: true,
    cell: (row) => (
      <Text truncate>
        <WorkspaceName id={row.workspace} />
      </Text>
    ),
  },
  {
    title: 'Health',
    width: 136,
    cell: (row) => (row.health.length > 0 ? <Troubles {...row} /> : <Status {...healthOf(row)} />),
  },
  { title: 'Trouble', width: 270, widestOnly: true, cell: (row) => <Symptoms {...row} /> },
  { ...latest, width: 220 },
];

/** A pasted URL stands for its host. */
const hostIn = (text: string): string =>
  text.includes('://') ? (URL.parse(text)?.hostname ?? text) : text;

export function EndpointsPage(): ReactNode {
  const { get, choice } = useAddress();
  const filters = { health: choice('health', TROUBLES), host: hostIn(get('host').trim()) };
  const pages = usePages('GET /v1/endpoints', filters);
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty
      icon={SearchX}
      title="No endpoints match"
      text="A host must be whole, such as hooks.example.com."
    />
  ) : (
    <Empty
      icon={Webhook}
      title="No endpoints yet"
      text="Customers add their own, in the portal or through the API."
    />
  );
  return (
    <Page title="Endpoints" hint="Those of every workspace.">
      <Panel flush>
        <Filters>
          <ChoiceFilter name="health" label="Health" any="Any health" choices={TROUBLES} />
          <TextFilter name="host" label="Host" placeholder="hooks.example.com" />
        </Filters>
        <PagedTable
          label="Endpoints"
          pages={pages}
          columns={COLUMNS}
          hrefOf={hrefOf}
          keyOf={hrefOf}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
