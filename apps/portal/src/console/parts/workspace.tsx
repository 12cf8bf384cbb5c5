import type { Schemas } from '@hookjet/api-types';
import { Anchor } from '@mantine/core';
import { useContext, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useRead } from '../../api/hooks';
import { type CurrentWorkspace, WorkspaceContext } from '../../api/surroundings';
import type { StatusProps } from '../../ui/values';
import { eventHref, workspaceHref } from '../hrefs';

export type Workspace = Schemas['WorkspaceView'];

/** Inside it, the portal's components read and change this workspace. */
export function InWorkspace({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const workspace = { id, base: workspaceHref(id), eventHref: (of: string) => eventHref(id, of) };
  return <WorkspaceContext value={workspace}>{children}</WorkspaceContext>;
}

export function useCurrentWorkspace(): CurrentWorkspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error('This belongs inside InWorkspace');
  return workspace;
}

/** Its id stands in until the name is read, and for one that does not exist. */
export function WorkspaceName({ id }: { id: string }): ReactNode {
  const { data } = useRead('GET /v1/workspaces/{ws}', { path: { ws: id } });
  return <bdi>{data?.name ?? id}</bdi>;
}

export function WorkspaceLink({ id }: { id: string }): ReactNode {
  return (
    <Anchor component={Link} href={workspaceHref(id)} inherit>
      <WorkspaceName id={id} />
    </Anchor>
  );
}

export function stateOf({ suspended, webhooks_enabled }: Workspace): StatusProps {
  if (!webhooks_enabled) return { tone: 'idle', label: 'Off' };
  return suspended ? { tone: 'warn', label: 'Suspended' } : { tone: 'good', label: 'On' };
}
