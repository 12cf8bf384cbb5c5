import { Changes, Directory } from '@hookjet/directory';
import type { Profile } from '@hookjet/profiles';
import { Settings } from '@hookjet/settings';
import { ApiKey, audit, Database, type Endpoint, User } from '@hookjet/storage';
import { type EntityManager, UniqueConstraintViolationException } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { type Caller, profileNamed } from '../../access';
import { given, Problem } from '../../http';
import {
  type CreateKey,
  keyChanges,
  keyColumns,
  type KeySettings,
  newKey,
  newToken,
  requireScopesUsed,
} from './key-fields';

@Injectable()
export class KeysService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly directory: Directory,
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
        requireScopesUsed(key.scopes, null, [
          caller.profile,
          ...(await this.endpointProfiles(em, caller)),
        ]);
        await this.requireUnfollowedId(em, caller, key.id);
        em.create(ApiKey, key);
        audit(
          em,
          workspaceUid,
          caller,
          'key.created',
          key.id,
          { user_id: key.userId },
          keyChanges(undefined, key),
        );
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
      requireScopesUsed(input.scopes, key.scopes, [
        caller.profile,
        ...(await this.endpointProfiles(em, caller)),
      ]);
      const changes = keyChanges(key, { ...key, ...keyColumns(input) });
      const details = { fields: Object.keys(given(input)), user_id: key.userId };
      if (changes.length > 0)
        audit(em, key.workspaceUid, caller, 'key.updated', id, details, changes);
      return Object.assign(key, keyColumns(input));
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.commit(caller.workspace.uid, async (em) => {
      const key = await this.find(caller, id, em);
      em.remove(key);
      audit(em, caller.workspace.uid, caller, 'key.deleted', id, {
        user_id: key.userId,
        name: key.name,
      });
    });
  }

  /** An endpoint that stopped for good when its key was deleted must not start again with a namesake. */
  private async requireUnfollowedId(em: EntityManager, caller: Caller, id: string): Promise<void> {
    const profiles = await this.endpointProfiles(em, caller, id);
    if (!profiles.some(({ endpoints }) => endpoints.followKey)) return;
    throw new Problem(
      409,
      'KEY_EXISTS',
      'An endpoint still follows the key that has or had this id',
    );
  }

  /** Of the workspace's endpoints, or only of those that `keyId` created. */
  private async endpointProfiles(
    em: EntityManager,
    { workspace }: Caller,
    keyId: string | null = null,
  ): Promise<Profile[]> {
    const rows = await em.execute<Pick<Endpoint, 'profile'>[]>(
      'select distinct profile from endpoints where workspace_uid = ? and (?::text is null or key_id = ?)',
      [workspace.uid, keyId, keyId],
    );
    return rows.map(({ profile }) =>
      profileNamed(this.directory.profiles, profile ?? workspace.profile),
    );
  }
}
