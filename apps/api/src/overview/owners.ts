import type { WorkspaceUid } from '@hookjet/records';
import { type Database, Workspace } from '@hookjet/storage';
import { Text } from '../http';

/** For the console, which shows a workspace's name wherever it links to one. */
export class OfWorkspace {
  @Text({ description: 'Its id' }) workspace!: string;
  @Text() workspace_name!: string;
}

export const ownerView = ({ id, name }: Pick<Workspace, 'id' | 'name'>): OfWorkspace => ({
  workspace: id,
  workspace_name: name,
});

/** It lacks those that are deleted, whose rows can stay in the log a moment longer. */
export async function workspacesByUid(
  database: Database,
  uids: readonly WorkspaceUid[],
): Promise<Map<WorkspaceUid, Workspace>> {
  const found = uids.length
    ? await database.fork().find(Workspace, { uid: [...new Set(uids)] })
    : [];
  return new Map(found.map((workspace) => [workspace.uid, workspace]));
}
