import type { Schemas } from '@hookjet/api-types';
import { Text } from '@mantine/core';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages, useSession } from '../api/hooks';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { PagedTable, type Column } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { Time } from '../ui/values';

type AuditEntry = Schemas['AuditEntryView'];

/** `endpoint.secret_rotated` reads "Endpoint secret rotated". */
function whatHappened({ action, details }: AuditEntry): string {
  if (action === 'endpoint.updated' && details.fields?.join() === 'status') {
    return `Endpoint turned ${details.status === 'active' ? 'on' : 'off'}`;
  }
  if (action === 'endpoint.disabled') {
    return `Endpoint turned off: it ${details.reason === 'gone' ? 'answered 410 Gone' : 'kept failing'}`;
  }
  const words = action.replace(/^key/, 'API key').replace(/[._]/g, ' ');
  const changed = action.endsWith('.created') ? undefined : details.fields;
  const particulars = details.reason ?? changed?.join(', ').replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1) + (particulars ? `: ${particulars}` : '');
}

function whoDidIt({ actor, details }: AuditEntry, provider: string): string {
  if (actor.type === 'system') return 'Automatic';
  if (actor.type === 'operator')
    return actor.user_id ? `${provider}, for ${actor.user_id}` : provider;
  const who = details.acting_admin
    ? `${details.acting_admin}, for ${actor.user_id}`
    : actor.user_id;
  return `${who}, ${actor.type === 'key' ? 'by API' : 'in the portal'}`;
}

export function AuditPage(): ReactNode {
  const { branding } = useSession();
  const pages = usePages('GET /v1/workspaces/{ws}/audit-log');
  const change = (entry: AuditEntry): ReactNode => (
    <>
      <Text fw={550}>{whatHappened(entry)}</Text>
      <Text c="dimmed" size="xs">
        {[entry.details.url, entry.target_id].filter(Boolean).join(' · ')}
      </Text>
      <Text c="dimmed" size="xs" hiddenFrom="sm">
        {whoDidIt(entry, branding.name)} · <Time at={entry.created_at} />
      </Text>
    </>
  );
  const columns: Column<AuditEntry>[] = [
    { title: 'Change', cell: change },
    { title: 'By', width: 260, wideOnly: true, cell: (entry) => whoDidIt(entry, branding.name) },
    { title: 'When', width: 145, wideOnly: true, cell: (entry) => <Time at={entry.created_at} /> },
  ];
  const empty = <Empty icon={ScrollText} title="No changes yet" text="They will be listed here." />;
  return (
    <Page title="Audit log" hint="Who changed this workspace’s endpoints, keys and users.">
      <Panel flush>
        <PagedTable label="Audit log" pages={pages} columns={columns} empty={empty} />
      </Panel>
    </Page>
  );
}
