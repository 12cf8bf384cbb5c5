import type { WorkspaceUid } from '@hookjet/records';
import { Workspace } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Problem } from '../http';

/** Inside a change: the workspace may have been deleted while the change waited its turn. */
export async function lockedWorkspace(em: EntityManager, uid: WorkspaceUid): Promise<Workspace> {
  const workspace = await em.findOne(Workspace, { uid });
  if (!workspace) throw Problem.notFound('workspace');
  return workspace;
}
