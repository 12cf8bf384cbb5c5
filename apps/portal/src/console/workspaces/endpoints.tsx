import { Plus, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../../api/pages';
import type { Endpoint } from '../../api/types';
import { endpointColumns } from '../../endpoints/endpoint-columns';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { ADD_ENDPOINT, NewEndpointDialog } from '../endpoints/new-endpoint-dialog';
import { endpointHref } from '../hrefs';
import { DialogButton } from '../parts/dialog-button';
import { useCurrentWorkspace } from '../parts/workspace';
import { useOperator } from '../session/session';

export function WorkspaceEndpoints(): ReactNode {
  const { may } = useOperator();
  const workspace = useCurrentWorkspace();
  const pages = usePages('GET /v1/workspaces/{ws}/endpoints');
  const hrefOf = ({ id }: Endpoint): string => endpointHref(workspace.id, id);
  const add = may(ADD_ENDPOINT) && (
    <DialogButton size="xs" icon={Plus} dialog={(close) => <NewEndpointDialog onClose={close} />}>
      Add endpoint
    </DialogButton>
  );
  const empty = (
    <Empty
      icon={Webhook}
      title="No endpoints yet"
      text="Customers add their own, in the portal or through the API."
    />
  );
  return (
    <Panel title="Endpoints" actions={add} flush>
      <PagedTable
        label="Endpoints"
        pages={pages}
        columns={Object.values(endpointColumns(hrefOf))}
        hrefOf={hrefOf}
        empty={empty}
      />
    </Panel>
  );
}
