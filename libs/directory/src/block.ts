import type { Profile } from '@hookjet/profiles';
import type { ApiKey, Endpoint, User, Workspace } from '@hookjet/storage';
import type { Block } from './snapshot';

type Standing = Pick<User | ApiKey, 'active' | 'admin'>;

/** A user or key that does not exist is null. */
export interface BlockFacts {
  readonly endpoint: Pick<Endpoint, 'scope' | 'keyId' | 'userId'>;
  readonly workspace: Pick<Workspace, 'webhooksEnabled' | 'workspaceScopeEnabled'>;
  readonly owner: Standing | null;
  readonly key: Standing | null;
  readonly keyOwner: Standing | null;
  readonly profile: Profile;
}

export function blockOf({
  endpoint,
  workspace,
  owner,
  key,
  keyOwner,
  profile,
}: BlockFacts): Block | null {
  if (!workspace.webhooksEnabled) return 'webhooks_disabled';
  if (endpoint.scope === 'user') return owner?.active ? null : 'owner_inactive';
  if (!workspace.workspaceScopeEnabled) return 'workspace_scope_disabled';
  if (!profile.endpoints.followKey) return null;

  if (endpoint.keyId === null) {
    // No key made it (the portal or the operator did), so it follows its creator, if it has one.
    if (endpoint.userId === null) return null;
    if (!owner?.active) return 'owner_inactive';
    return owner.admin ? null : 'key_not_admin';
  }
  if (!key) return 'key_deleted';
  if (!key.active) return 'key_inactive';
  if (!keyOwner?.active) return 'owner_inactive';
  return key.admin && keyOwner.admin ? null : 'key_not_admin';
}
