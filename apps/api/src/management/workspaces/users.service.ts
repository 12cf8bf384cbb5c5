import { LogEraser } from '@hookjet/delivery-log';
import { type Change, Changes } from '@hookjet/directory';
import { audit, auditEndpoint, Database, Endpoint, User } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access';
import { given, Problem } from '../../http';
import { Departures } from './departures';
import { newUser, userColumns, type UserSettings } from './user-fields';
import { lockedWorkspace } from './workspaces.service';

const fieldsOf = (input: UserSettings): { fields: string[] } => ({
  fields: Object.keys(given(input)),
});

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
      audit(em, workspaceUid, caller, 'user.created', id, fieldsOf(input));
      return em.create(User, newUser(workspaceUid, id, input));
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
      await this.departures.record(em, change, caller, user, 'deleted');
      em.remove(user).remove(own);
      for (const endpoint of own) auditEndpoint(em, endpoint, caller, 'endpoint.deleted');
      audit(em, workspaceUid, caller, 'user.deleted', id);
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
    audit(em, user.workspaceUid, caller, 'user.updated', user.id, fieldsOf(input));
    if (input.active === false)
      await this.departures.record(em, change, caller, user, 'deactivated');
    return Object.assign(user, userColumns(input), { updatedAt: new Date() });
  }
}
