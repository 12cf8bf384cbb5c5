import { Text } from '@mantine/core';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../api/hooks';
import { usePages } from '../api/pages';
import type { Column } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { ExactTime } from '../ui/values';
import type { AuditEntry, Party } from './entry';
import { EntryStory } from './entry-story';
import { storyOf } from './entry-wording';

const hrefOf = ({ type, id, deleted }: Party): string | undefined =>
  type === 'endpoint' && !deleted ? `/endpoints/${encodeURIComponent(id)}` : undefined;

const when = (entry: AuditEntry): ReactNode => <ExactTime at={entry.created_at} />;

export function AuditPage(): ReactNode {
  const { branding } = useSession();
  const pages = usePages('GET /v1/workspaces/{ws}/audit-log');
  const change = (entry: AuditEntry): ReactNode => (
    <>
      <EntryStory story={storyOf(entry, branding.name)} hrefOf={hrefOf} />
      <Text c="dimmed" size="xs" mt={4} hiddenFrom="sm">
        {when(entry)}
      </Text>
    </>
  );
  const columns: Column<AuditEntry>[] = [
    { title: 'Change', cell: change },
    { title: 'When', width: 220, wideOnly: true, cell: when },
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
