import { Text } from '@mantine/core';
import { Building2, Plus, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { usePages } from '../../api/pages';
import { useAddress } from '../../ui/address';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Page } from '../../ui/page';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { Mono, Status } from '../../ui/values';
import { workspaceHref } from '../hrefs';
import { timeColumn } from '../parts/columns';
import { DialogButton } from '../parts/dialog-button';
import { Filters, TextFilter } from '../parts/filters';
import { stateOf, type Workspace } from '../parts/workspace';
import { useOperator } from '../session/session';
import { CREATE_WORKSPACE, NewWorkspaceDialog } from './new-workspace-dialog';

const hrefOf = ({ id }: Workspace): string => workspaceHref(id);

const metadataOf = ({ metadata }: Workspace): ReactNode => (
  <Text c="dimmed" size="xs" lineClamp={2}>
    {Object.entries(metadata)
      .map((entry) => entry.join(': '))
      .join(' · ')}
  </Text>
);

const COLUMNS: Column<Workspace>[] = [
  {
    title: 'Workspace',
    cell: (row) => (
      <TwoLines first={<Link href={hrefOf(row)}>{row.name}</Link>} second={<Mono>{row.id}</Mono>} />
    ),
  },
  { title: 'Metadata', widestOnly: true, cell: metadataOf },
  { title: 'Webhooks', width: 140, cell: (row) => <Status {...stateOf(row)} /> },
  {
    title: 'Profile',
    width: 150,
    wideOnly: true,
    cell: (row) => <Text truncate>{row.profile}</Text>,
  },
  timeColumn('Created', (row) => row.created_at),
];

export function WorkspacesPage(): ReactNode {
  const { may } = useOperator();
  const [, navigate] = useLocation();
  const { get } = useAddress();
  const [name, value] = [get('metadata').trim(), get('value').trim()];
  const isFiltered = Boolean(name && value);
  const pages = usePages('GET /v1/workspaces', isFiltered ? { [`metadata[${name}]`]: value } : {});
  const create = may(CREATE_WORKSPACE) && (
    <DialogButton
      icon={Plus}
      dialog={(close) => (
        <NewWorkspaceDialog onClose={close} onCreated={(made) => navigate(hrefOf(made))} />
      )}
    >
      Create workspace
    </DialogButton>
  );
  const empty = isFiltered ? (
    <Empty
      icon={SearchX}
      title="No workspaces match"
      text="The name and the value must be whole."
    />
  ) : (
    <Empty
      icon={Building2}
      title="No workspaces yet"
      text="A workspace is one of your customers, with its users and endpoints."
    />
  );
  return (
    <Page title="Workspaces" hint="One for each of your customers." actions={create}>
      <Panel flush>
        <Filters>
          <TextFilter name="metadata" label="Metadata name" placeholder="plan" />
          <TextFilter name="value" label="Metadata value" placeholder="enterprise" />
        </Filters>
        <PagedTable
          label="Workspaces"
          pages={pages}
          columns={COLUMNS}
          hrefOf={hrefOf}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
