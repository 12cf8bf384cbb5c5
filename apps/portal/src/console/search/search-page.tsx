import type { Schemas } from '@hookjet/api-types';
import { Stack, Text } from '@mantine/core';
import { Search, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { LIVE_MS, useRead } from '../../api/hooks';
import { STATES } from '../../deliveries/explanations';
import { nameOf } from '../../endpoints/endpoint';
import { useAddress } from '../../ui/address';
import { type Column, DataTable, type TableProps, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Panel } from '../../ui/panel';
import { Mono, Status } from '../../ui/values';
import { TROUBLES } from '../endpoints/troubles';
import { eventColumns, keyOfEvent } from '../events/event-list';
import { deliveryHref, endpointHref, eventHref, refusalHref, workspaceHref } from '../hrefs';
import { OnPhone, timeColumn } from '../parts/columns';
import { refusalColumns } from '../refusals/refusal';
import { useOperator } from '../session/session';
import { SEARCH } from './search-box';

type Found = Schemas['SearchView'];
type List = Found['more'][number];
type Table<Of extends List> = Omit<TableProps<Found[Of][number]>, 'columns'> & {
  readonly hrefOf: (row: Found[Of][number]) => string;
  readonly columns: (hrefOf: (row: Found[Of][number]) => string) => Column<Found[Of][number]>[];
};

const linkColumn = <T,>(
  title: string,
  hrefOf: (row: T) => string,
  lines: (row: T) => [string, string],
): Column<T> => ({
  title,
  cell: (row) => (
    <TwoLines
      first={<Link href={hrefOf(row)}>{lines(row)[0]}</Link>}
      second={<Mono>{lines(row)[1]}</Mono>}
    />
  ),
});

/** Names each row's workspace: in a second column, or on a phone in the first. */
function withWorkspace<T extends { workspace_name: string }>(
  first: Column<T>,
  ...rest: Column<T>[]
): Column<T>[] {
  const cell = (row: T): ReactNode => (
    <>
      {first.cell(row)}
      <OnPhone>{row.workspace_name}</OnPhone>
    </>
  );
  const name = (row: T): ReactNode => <Text truncate>{row.workspace_name}</Text>;
  return [
    { ...first, cell },
    { title: 'Workspace', width: 190, wideOnly: true, cell: name },
    ...rest,
  ];
}

const TABLES: { readonly [Of in List]: Table<Of> } = {
  workspaces: {
    label: 'Workspaces',
    hrefOf: ({ id }) => workspaceHref(id),
    columns: (hrefOf) => [
      linkColumn('Workspace', hrefOf, ({ name, id }) => [name, id]),
      {
        title: 'Sending',
        untitled: true,
        width: 132,
        cell: (row) => row.suspended && <Status tone="warn" label="Suspended" />,
      },
      {
        title: 'Profile',
        width: 205,
        wideOnly: true,
        cell: (row) => <Text truncate>{row.profile}</Text>,
      },
    ],
  },
  events: {
    label: 'Events',
    hrefOf: ({ workspace, id }) => eventHref(workspace, id),
    keyOf: (row) => `${row.workspace} ${keyOfEvent(row)}`,
    columns: (hrefOf) => withWorkspace(...eventColumns(hrefOf)),
  },
  refusals: {
    label: 'Refused events',
    hrefOf: ({ id }) => refusalHref(id),
    columns: refusalColumns,
  },
  deliveries: {
    label: 'Deliveries',
    hrefOf: ({ workspace, id }) => deliveryHref(workspace, id),
    keyOf: ({ workspace, id }) => `${workspace} ${id}`,
    columns: (hrefOf) =>
      withWorkspace(
        linkColumn('Delivery', hrefOf, ({ event_type, id }) => [event_type, id]),
        { title: 'Status', width: 132, cell: (row) => <Status {...STATES[row.state]} /> },
        timeColumn('Created', (row) => row.created_at),
      ),
  },
  endpoints: {
    label: 'Endpoints',
    hrefOf: ({ workspace, id }) => endpointHref(workspace, id),
    keyOf: ({ workspace, id }) => `${workspace} ${id}`,
    columns: (hrefOf) =>
      withWorkspace(
        linkColumn('Endpoint', hrefOf, (row) => [nameOf(row), row.url]),
        {
          title: 'Status',
          width: 132,
          untitled: true,
          cell: (row) => row.status === 'disabled' && <Status {...TROUBLES.disabled} />,
        },
      ),
  },
};

function Hits<Of extends List>({ list, found }: { list: Of; found: Found }): ReactNode {
  const { columns, ...table }: Table<Of> = TABLES[list];
  const rows: readonly Found[Of][number][] = found[list];
  const hint = found.more.includes(list) ? `Only the first ${rows.length} are shown.` : undefined;
  return (
    <Panel title={table.label} hint={hint} flush>
      <DataTable {...table} rows={rows} columns={columns(table.hrefOf)} />
    </Panel>
  );
}

function Results({ q, advice }: { q: string; advice: string }): ReactNode {
  const query = useRead(SEARCH, { query: { q } }, { refreshMs: 3 * LIVE_MS });
  return (
    <Loaded query={query}>
      {(found) => {
        const lists = (Object.keys(TABLES) as List[]).filter((list) => found[list].length > 0);
        return (
          <Stack>
            {lists.map((list) => (
              <Hits key={list} list={list} found={found} />
            ))}
            {lists.length === 0 && (
              <Panel>
                <Empty icon={SearchX} title="Nothing was found" text={advice} />
              </Panel>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

export function SearchPage(): ReactNode {
  const q = useAddress().get('q').trim();
  const advice = useOperator().may('GET /v1/events')
    ? 'A workspace is found by a part of its name or ID, and an endpoint by its host or the start of its URL. Other IDs, and references, must be whole.'
    : 'A workspace is found by a part of its name or ID.';
  return (
    <Page
      key={q}
      title="Search"
      hint={
        q && (
          <>
            For “<bdi>{q}</bdi>”
          </>
        )
      }
    >
      {q ? (
        <Results q={q} advice={advice} />
      ) : (
        <Empty icon={Search} title="Use the box above" text={advice} />
      )}
    </Page>
  );
}
