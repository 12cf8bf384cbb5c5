import { LogEraser, ScrubRounds } from '@hookjet/delivery-log';
import { Changes, Directory } from '@hookjet/directory';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import { audit, Database, Endpoint, removeRefusalsOf, Workspace } from '@hookjet/storage';
import { type EntityManager, UniqueConstraintViolationException } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { type Actor, chosenProfile } from '../../access';
import { given, Problem } from '../../http';
import { holdProfiles } from '../profiles/stored-profiles';
import {
  changedWorkspace,
  newWorkspace,
  type PutWorkspace,
  workspaceChanges,
} from './workspace-fields';

/** A deleted workspace's row is only numbers. It stays for a day, for every cache to see. */
const FORGET_DELETED = `
  delete from revisions where uid in (
    select uid from revisions r
    where uid <> ${SHARED} and changed_at < now() - interval '1 day'
      and not exists (select from workspaces w where w.uid = r.uid)
    for update skip locked)`;

/** A later workspace with the same id may be another customer's. */
const unbindFrom = (table: 'producer_keys' | 'sources'): string => `
  update ${table} set workspaces = workspaces - ?::text where workspaces @> to_jsonb(?::text)`;

@Injectable()
export class WorkspacesService {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly changes: Changes,
    private readonly eraser: LogEraser,
    private readonly scrubRounds: ScrubRounds,
  ) {}

  async put(actor: Actor, id: string, input: PutWorkspace): Promise<Workspace> {
    const existing = await this.database.fork().findOne(Workspace, { id });
    if (existing) return this.update(actor, existing.uid, input);
    await this.requireProfile(input);
    try {
      return await this.create(actor, newWorkspace(id, input));
    } catch (error) {
      // Another request created it first.
      if (error instanceof UniqueConstraintViolationException) return this.put(actor, id, input);
      throw error;
    }
  }

  async update(actor: Actor, uid: WorkspaceUid, input: PutWorkspace): Promise<Workspace> {
    await this.requireProfile(input);
    return this.changes.commit(uid, async (em) => {
      const workspace = await lockedWorkspace(em, uid);
      const changesProfile = (input.profile ?? workspace.profile) !== workspace.profile;
      if (changesProfile && !input.force && (await em.count(Endpoint, { workspaceUid: uid }))) {
        const detail =
          'Another profile changes what the existing endpoints receive; add "force": true to do so';
        throw new Problem(409, 'WORKSPACE_HAS_ENDPOINTS', detail);
      }
      await holdProfiles(em, [input.profile]);
      const before = { ...workspace };
      Object.assign(workspace, changedWorkspace(before, input));
      const changes = workspaceChanges(before, workspace);
      const details = { fields: Object.keys(given(input)), suspended: input.suspended };
      if (changes.length > 0)
        audit(em, uid, actor, 'workspace.updated', workspace.id, details, changes);
      return workspace;
    });
  }

  async remove(actor: Actor, { uid, id }: Workspace): Promise<void> {
    await this.changes.commitMany([SHARED, uid], async (em) => {
      const workspace = await lockedWorkspace(em, uid);
      em.remove(workspace);
      await this.scrubRounds.addWorkspace(em, workspace);
      await em.execute(unbindFrom('producer_keys'), [id, id]);
      await em.execute(unbindFrom('sources'), [id, id]);
      await removeRefusalsOf(em, id);
      audit(em, SHARED, actor, 'workspace.deleted', id);
    });
    await this.eraser.eraseWorkspace(uid);
    await this.database.pool.query(FORGET_DELETED);
  }

  private create(actor: Actor, workspace: Workspace): Promise<Workspace> {
    return this.changes.commit(workspace.uid, async (em) => {
      await holdProfiles(em, [workspace.profile]);
      await em.insert(Workspace, { ...workspace });
      audit(
        em,
        workspace.uid,
        actor,
        'workspace.created',
        workspace.id,
        {},
        workspaceChanges(newWorkspace(workspace.id, {}), workspace),
      );
      return workspace;
    });
  }

  private async requireProfile({ profile }: PutWorkspace): Promise<void> {
    if (profile !== undefined) chosenProfile(await this.directory.latestProfiles(), profile);
  }
}

/** Inside a change: the workspace may have been deleted while the change waited its turn. */
export async function lockedWorkspace(em: EntityManager, uid: WorkspaceUid): Promise<Workspace> {
  const workspace = await em.findOne(Workspace, { uid });
  if (!workspace) throw Problem.notFound('workspace');
  return workspace;
}
