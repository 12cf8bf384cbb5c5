import { NativeSelect, Text } from '@mantine/core';
import { ScrollText, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks';
import { usePages } from '../../api/pages';
import { auditColumns } from '../../audit/audit-columns';
import type { AuditEntry, Party } from '../../audit/entry';
import { useAddress } from '../../ui/address';
import type { Column } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Page } from '../../ui/page';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { endpointHref, workspaceHref } from '../hrefs';
import { ChoiceFilter, Filters, TextFilter } from '../parts/filters';
import { WorkspaceLink } from '../parts/workspace';
import { ACTIONS } from './actions';

function hrefOf({ type, id, deleted }: Party, { workspace }: AuditEntry): string | undefined {
  if (deleted) return undefined;
  if (type === 'workspace') return workspaceHref(id);
  return type === 'endpoint' && workspace ? endpointHref(workspace, id) : undefined;
}

const WORKSPACE: Column<AuditEntry> = {
  title: 'Workspace',
  width: 190,
  wideOnly: true,
  cell: ({ workspace }) => <Text truncate>{workspace && <WorkspaceLink id={workspace} />}</Text>,
};

const workspaceOnPhone = ({ workspace }: AuditEntry): ReactNode =>
  workspace && (
    <>
      {' · '}
      <WorkspaceLink id={workspace} />
    </>
  );

function KeyFilter(): ReactNode {
  const { get, filter } = useAddress();
  const chosen = get('key').trim();
  const keys = useRead('GET /v1/operator-keys', { query: { limit: 250 } }).data?.data ?? [];
  // After a leak, it is the deleted key that people look for.
  const query = { action: 'operator_key.deleted', limit: 250 };
  const deletions = useRead('GET /v1/audit-log', { query }).data?.data ?? [];
  const options = [
    ...keys.map(({ id, name }) => ({ value: id, label: name })),
    ...deletions.map(({ target }) => ({ value: target.id, label: `${target.name} (deleted)` })),
  ];
  // The address may name one that is not among these, which must not pass for all of them.
  if (chosen && !options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: chosen });
  return (
    <NativeSelect
      label="Operator key"
      data={[{ value: '', label: 'Anyone' }, ...options]}
      value={chosen}
      onChange={({ target }) => filter({ key: target.value })}
    />
  );
}

/** Of one workspace, or else of them all and of the installation. */
export function AuditLog({ workspace }: { workspace?: string }): ReactNode {
  const { get, choice } = useAddress();
  const filters = {
    workspace: workspace ? undefined : get('workspace').trim(),
    action: choice('action', ACTIONS),
    target_id: get('target').trim(),
    key_id: get('key').trim(),
  };
  const pages = usePages('GET /v1/audit-log', {
    ...filters,
    workspace: workspace ?? filters.workspace,
  });
  const [change, when] = auditColumns(
    'The root key',
    hrefOf,
    workspace ? undefined : workspaceOnPhone,
  );
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty icon={SearchX} title="No changes match" text="Try fewer filters. An ID must be whole." />
  ) : (
    <Empty icon={ScrollText} title="No changes yet" text="They will be listed here." />
  );
  return (
    <Panel flush>
      <Filters>
        {!workspace && <TextFilter name="workspace" label="Workspace ID" />}
        <ChoiceFilter name="action" label="Change" any="Any change" choices={ACTIONS} />
        <KeyFilter />
        <TextFilter name="target" label="ID of what changed" />
      </Filters>
      <PagedTable
        label="Audit log"
        pages={pages}
        columns={workspace ? [change, when] : [change, WORKSPACE, when]}
        empty={empty}
      />
    </Panel>
  );
}

export function AuditPage(): ReactNode {
  return (
    <Page title="Audit log" hint="Who changed what, in every workspace and in the installation.">
      <AuditLog />
    </Page>
  );
}
