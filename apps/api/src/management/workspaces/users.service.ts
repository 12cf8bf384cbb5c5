import { LogEraser } from '@hookjet/delivery-log';
import { type Change, Changes } from '@hookjet/directory';
import {
  ApiKey,
  audit,
  auditEndpoint,
  AuditEntry,
  Database,
  Endpoint,
  User,
} from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access';
import { given, Problem } from '../../http';
import { withoutValues } from '../audit/field-changes';
import { Departures } from './departures';
import { newUser, userChanges, userColumns, type UserSettings } from './user-fields';
import { lockedWorkspace } from './workspaces.service';

const fieldsOf = (input: UserSettings): { fields: string[] } => ({
  fields: Object.keys(given(input)),
});

/** The audit log keeps the name that a deleted user had, and no email address or earlier name. */
async function forgetPersonalValues(em: EntityManager, { workspaceUid, id }: User): Promise<void> {
  const action = ['user.created', 'user.updated'];
  const where = { workspaceUid, targetId: id, action, changes: { $ne: null } };
  for (const entry of await em.find(AuditEntry, where)) {
    entry.changes = (entry.changes ?? []).map((change) =>
      ['name', 'email'].includes(change.field) ? withoutValues(change) : change,
    );
  }
}

@Injectable()
export class UsersService {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly eraser: LogEraser,
    private readonly departures: Departures,
  ) {}

  async find(
    { workspace }: Caller,
    id: string,
    em: EntityManager = this.database.fork(),
  ): Promise<User> {
    const user = await em.findOne(User, { workspaceUid: workspace.uid, id });
    if (!user) throw Problem.notFound('user');
    return user;
  }

  put(caller: Caller, id: string, input: UserSettings): Promise<User> {
    const workspaceUid = caller.workspace.uid;
    return this.changes.commit(workspaceUid, async (em, change) => {
      await lockedWorkspace(em, workspaceUid);
      const user = await em.findOne(User, { workspaceUid, id });
      if (user) return this.apply(em, change, caller, user, input);
      const created = em.create(User, newUser(workspaceUid, id, input));
      const changes = userChanges(newUser(workspaceUid, id, {}), created);
      audit(em, workspaceUid, caller, 'user.created', id, fieldsOf(input), changes);
      return created;
    });
  }

  update(caller: Caller, id: string, input: UserSettings): Promise<User> {
    return this.changes.commit(caller.workspace.uid, async (em, change) =>
      this.apply(em, change, caller, await this.find(caller, id, em), input),
    );
  }

  /** Their keys and their own endpoints go with them. Workspace endpoints that they made stay. */
  async remove(caller: Caller, id: string): Promise<void> {
    const workspaceUid = caller.workspace.uid;
    const endpoints = await this.changes.commit(workspaceUid, async (em, change) => {
      const user = await this.find(caller, id, em);
      const own = await em.find(Endpoint, { workspaceUid, scope: 'user', userId: id });
      const keys = await em.find(ApiKey, { workspaceUid, userId: id });
      await forgetPersonalValues(em, user);
      await this.departures.record(em, change, caller, user, 'deleted');
      em.remove(user).remove(own);
      for (const endpoint of own) auditEndpoint(em, endpoint, caller, 'endpoint.deleted');
      for (const key of keys)
        audit(em, workspaceUid, caller, 'key.deleted', key.id, { user_id: id, name: key.name });
      // Last, since an entry finds its names in the first deletion after it.
      audit(em, workspaceUid, caller, 'user.deleted', id, { name: user.name || null });
      return own;
    });
    for (const { uid } of endpoints) await this.eraser.eraseEndpoint(workspaceUid, uid);
  }

  private async apply(
    em: EntityManager,
    change: Change,
    caller: Caller,
    user: User,
    input: UserSettings,
  ): Promise<User> {
    const changes = userChanges(user, { ...user, ...userColumns(input) });
    if (changes.length > 0)
      audit(em, user.workspaceUid, caller, 'user.updated', user.id, fieldsOf(input), changes);
    if (input.active === false)
      await this.departures.record(em, change, caller, user, 'deactivated');
    return Object.assign(user, userColumns(input), { updatedAt: new Date() });
  }
}
