import { Changes } from '@hookjet/directory';
import { Settings } from '@hookjet/settings';
import { ApiKey, Database, User } from '@hookjet/storage';
import { type EntityManager, UniqueConstraintViolationException } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { audit } from '../audit';
import { given, Problem } from '../http';
import { type CreateKey, keyColumns, type KeySettings, newKey, newToken } from './key-fields';

@Injectable()
export class KeysService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  async find(
    { workspace }: Caller,
    id: string,
    em: EntityManager = this.database.fork(),
  ): Promise<ApiKey> {
    const key = await em.findOne(ApiKey, { workspaceUid: workspace.uid, id });
    if (!key) throw Problem.notFound('key');
    return key;
  }

  async create(
    caller: Caller,
    input: CreateKey,
  ): Promise<{ key: ApiKey; token: string | undefined }> {
    const workspaceUid = caller.workspace.uid;
    const token =
      input.token ?? (input.token_sha256 ? undefined : newToken(caller.profile.keyPrefix));
    const key = newKey(workspaceUid, { ...input, token }, this.settings.operatorKey);
    try {
      await this.changes.commit(workspaceUid, async (em) => {
        if (!(await em.count(User, { workspaceUid, id: key.userId }))) {
          throw Problem.field('user_id', 'is not a user of this workspace');
        }
        em.create(ApiKey, key);
        audit(em, workspaceUid, caller, 'key.created', key.id, { user_id: key.userId });
      });
    } catch (error) {
      if (!(error instanceof UniqueConstraintViolationException)) throw error;
      throw new Problem(409, 'KEY_EXISTS', 'A key with this id or this token exists already');
    }
    return { key, token };
  }

  update(caller: Caller, id: string, input: KeySettings): Promise<ApiKey> {
    return this.changes.commit(caller.workspace.uid, async (em) => {
      const key = await this.find(caller, id, em);
      audit(em, key.workspaceUid, caller, 'key.updated', id, { fields: Object.keys(given(input)) });
      return Object.assign(key, keyColumns(input));
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.commit(caller.workspace.uid, async (em) => {
      em.remove(await this.find(caller, id, em));
      audit(em, caller.workspace.uid, caller, 'key.deleted', id);
    });
  }
}
