import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../api/hooks';
import { usePages } from '../api/pages';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Panel } from '../ui/panel';
import { auditColumns } from './audit-columns';
import type { Party } from './entry';

const hrefOf = ({ type, id, deleted }: Party): string | undefined =>
  type === 'endpoint' && !deleted ? `/endpoints/${encodeURIComponent(id)}` : undefined;

export function AuditPage(): ReactNode {
  const { branding } = useSession();
  const pages = usePages('GET /v1/workspaces/{ws}/audit-log');
  const columns = auditColumns(branding.name, hrefOf);
  const empty = <Empty icon={ScrollText} title="No changes yet" text="They will be listed here." />;
  return (
    <Page title="Audit log" hint="Who changed this workspace’s endpoints, keys and users.">
      <Panel flush>
        <PagedTable label="Audit log" pages={pages} columns={columns} empty={empty} />
      </Panel>
    </Page>
  );
}
