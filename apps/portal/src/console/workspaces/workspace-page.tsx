import type { Route } from '@hookjet/api-types';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { LIVE_MS, useRead } from '../../api/hooks';
import { DeliveryChart } from '../../deliveries/chart';
import { DeliveryLog } from '../../deliveries/delivery-log';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Page } from '../../ui/page';
import { Mono, Status } from '../../ui/values';
import { AuditLog } from '../audit/audit-page';
import { EventList } from '../events/event-list';
import { Subtabs } from '../parts/subtabs';
import { stateOf, useCurrentWorkspace, type Workspace } from '../parts/workspace';
import { useOperator } from '../session/session';
import { Usage } from '../usage/usage-page';
import { WorkspaceEndpoints } from './endpoints';
import { WorkspaceKeys } from './keys';
import { Settings } from './settings';
import { Users } from './users';
import { WorkspaceActions } from './workspace-actions';

interface Part {
  /** In the address, after the workspace's. */
  readonly name?: string;
  readonly label: string;
  readonly reads: Route;
  readonly content: (workspace: Workspace, openId?: string) => ReactNode;
}

function Deliveries({ openId }: { openId?: string }): ReactNode {
  const { base } = useCurrentWorkspace();
  return (
    <>
      <DeliveryChart />
      <DeliveryLog base={`${base}/deliveries`} openId={openId} />
    </>
  );
}

const PARTS: readonly Part[] = [
  {
    label: 'Settings',
    reads: 'GET /v1/workspaces/{ws}',
    content: (workspace) => <Settings workspace={workspace} />,
  },
  {
    name: 'endpoints',
    label: 'Endpoints',
    reads: 'GET /v1/workspaces/{ws}/endpoints',
    content: () => <WorkspaceEndpoints />,
  },
  {
    name: 'events',
    label: 'Events',
    reads: 'GET /v1/workspaces/{ws}/events',
    content: () => <EventList />,
  },
  {
    name: 'deliveries',
    label: 'Deliveries',
    reads: 'GET /v1/workspaces/{ws}/deliveries',
    content: (_, openId) => <Deliveries openId={openId} />,
  },
  {
    name: 'users',
    label: 'Users',
    reads: 'GET /v1/workspaces/{ws}/users',
    content: () => <Users />,
  },
  {
    name: 'keys',
    label: 'API keys',
    reads: 'GET /v1/workspaces/{ws}/keys',
    content: () => <WorkspaceKeys />,
  },
  {
    name: 'usage',
    label: 'Usage',
    reads: 'GET /v1/usage',
    content: ({ id }) => <Usage workspace={id} />,
  },
  {
    name: 'audit',
    label: 'Audit log',
    reads: 'GET /v1/audit-log',
    content: ({ id }) => <AuditLog workspace={id} />,
  },
];

function Standing({ workspace }: { workspace: Workspace }): ReactNode {
  if (!workspace.webhooks_enabled) {
    const isLeftOut = workspace.webhooks_disabled_reason === 'not_included';
    const title = `Webhooks are switched off${isLeftOut ? ', as its plan has none' : ''}`;
    return <Notice tone="idle" title={title} text="Its deliveries are logged as cancelled." />;
  }
  const text = 'Its events are accepted, and their deliveries wait until it is resumed.';
  return workspace.suspended && <Notice tone="warn" title="Sending is suspended" text={text} />;
}

export function WorkspacePage({ part, openId }: { part?: string; openId?: string }): ReactNode {
  const { may } = useOperator();
  const { base } = useCurrentWorkspace();
  const query = useRead('GET /v1/workspaces/{ws}', {}, { refreshMs: 3 * LIVE_MS });
  const parts = PARTS.filter(({ reads }) => may(reads));
  const shown = parts.find(({ name }) => name === part);
  if (!shown) return <Redirect to={base} replace />;
  const tabs = parts.map(({ name, label }) => ({ label, href: name ? `${base}/${name}` : base }));
  return (
    <Loaded query={query}>
      {(workspace) => (
        <Page
          title={workspace.name}
          badge={<Status {...stateOf(workspace)} />}
          hint={<Mono>{workspace.id}</Mono>}
          back={{ href: '/workspaces', label: 'Workspaces' }}
          actions={<WorkspaceActions workspace={workspace} />}
        >
          <Standing workspace={workspace} />
          <Subtabs label="Parts of the workspace" tabs={tabs} />
          {shown.content(workspace, openId)}
        </Page>
      )}
    </Loaded>
  );
}
