import type { Schemas } from '@hookjet/api-types';
import { Anchor, Box, Grid, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { nameOf } from '../../endpoints/endpoint';
import { type Column, DataTable, TwoLines } from '../../ui/data-table';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { figure } from '../../ui/wording';
import { Reasons, Symptoms, Troubles, TROUBLES } from '../endpoints/troubles';
import { endpointHref, withFilters, workspaceHref } from '../hrefs';

type Attention = Schemas['AttentionView'];
type Endpoint = Schemas['TroubledEndpoint'];
type Workspace = Schemas['TroubledWorkspace'];

const hrefOfEndpoint = ({ workspace, id }: Endpoint): string => endpointHref(workspace, id);

/** To where its first reason can be seen. */
function hrefOfWorkspace({ workspace, reasons: [reason] }: Workspace): string {
  if (reason === 'refusals') return withFilters('/refusals', { workspace });
  return workspaceHref(workspace) + (reason === 'suspended' ? '' : '/endpoints');
}

const ENDPOINT_COLUMNS: Column<Endpoint>[] = [
  {
    title: 'Endpoint',
    cell: (row) => (
      <>
        <TwoLines
          first={<Link href={hrefOfEndpoint(row)}>{nameOf(row)}</Link>}
          second={row.workspace_name}
        />
        <Box hiddenFrom="sm" mt={4}>
          <Symptoms {...row} />
        </Box>
      </>
    ),
  },
  { title: 'Health', width: 136, cell: (row) => <Troubles {...row} /> },
  { title: 'Trouble', width: 280, wideOnly: true, cell: (row) => <Symptoms {...row} /> },
];

const WORKSPACE_COLUMNS: Column<Workspace>[] = [
  {
    title: 'Workspace',
    cell: (row) => (
      <Text lineClamp={2}>
        <Link href={hrefOfWorkspace(row)}>{row.workspace_name}</Link>
      </Text>
    ),
  },
  { title: 'Why', cell: (row) => <Reasons of={row.reasons} /> },
];

/** Each leads to the whole list, of which the panel has only the newest. */
function Counts({ counts, counted_up_to }: Attention): ReactNode {
  const troubles = (Object.keys(TROUBLES) as (keyof typeof TROUBLES)[]).filter(
    (health) => counts[health] > 0,
  );
  return (
    <Group gap="sm">
      {troubles.map((health) => (
        <Anchor key={health} component={Link} href={withFilters('/endpoints', { health })}>
          {figure(counts[health])}
          {counts[health] >= counted_up_to && '+'} {TROUBLES[health].label.toLowerCase()}
        </Anchor>
      ))}
    </Group>
  );
}

export function Attention({ attention }: { attention: Attention }): ReactNode {
  const { endpoints, workspaces } = attention;
  if (endpoints.length + workspaces.length === 0) {
    const text = 'No endpoint is failing, paused or backlogged, and no workspace is suspended.';
    return <Notice tone="good" title="No endpoint or workspace needs attention" text={text} />;
  }
  return (
    <Grid>
      {endpoints.length > 0 && (
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Panel title="Endpoints that need attention" actions={<Counts {...attention} />} flush>
            <DataTable
              label="Endpoints that need attention"
              rows={endpoints}
              columns={ENDPOINT_COLUMNS}
              hrefOf={hrefOfEndpoint}
              keyOf={hrefOfEndpoint}
            />
          </Panel>
        </Grid.Col>
      )}
      <Grid.Col span={{ base: 12, md: endpoints.length > 0 ? 4 : 12 }}>
        <Panel title="Workspaces that need attention" flush>
          <DataTable
            label="Workspaces that need attention"
            rows={workspaces}
            columns={WORKSPACE_COLUMNS}
            hrefOf={hrefOfWorkspace}
            keyOf={(row) => row.workspace}
          />
        </Panel>
      </Grid.Col>
    </Grid>
  );
}
