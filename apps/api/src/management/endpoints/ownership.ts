import type { Profile } from '@hookjet/profiles';
import type { ApiKey, EndpointScope, User } from '@hookjet/storage';
import { Problem } from '../../http';
import type { Ownership } from './draft';
import type { CreateEndpoint } from './endpoint-input';

/** What the workspace has under the ids that the operator gave. */
export interface NamedOwners {
  /** The one that it named, or else the key's. */
  readonly user: Pick<User, 'admin'> | null | undefined;
  readonly key: Pick<ApiKey, 'id' | 'userId' | 'admin'> | null | undefined;
}

/** A member's endpoint is their own, where the profile has such: the only kind that they may have. */
export function defaultScopeFor(isMember: boolean, { endpoints }: Profile): EndpointScope {
  return isMember && endpoints.scopes.includes('user') ? 'user' : endpoints.defaultScope;
}

/** `profile` is the workspace's, since it is a workspace's events that do or do not list recipients. */
export function ownership(
  { endpoints }: Profile,
  scope: EndpointScope,
  userId: string | null,
  keyId: string | null,
): Ownership {
  if (!endpoints.scopes.includes(scope)) {
    const message = `must be "${endpoints.defaultScope}", since this profile has no ${scope} endpoints`;
    throw Problem.field('scope', message, 'SCOPE_UNSUPPORTED');
  }
  if (scope === 'user' && userId === null) {
    throw Problem.field('user_id', 'is required for an endpoint with the user scope');
  }
  return { scope, userId, keyId: scope === 'workspace' ? keyId : null };
}

/** The operator names the owner, the creating key, or both. The scope is what they would get. */
export function assignedOwnership(
  input: CreateEndpoint,
  profile: Profile,
  { user, key }: NamedOwners,
): Ownership {
  if (input.user_id && !user) throw Problem.field('user_id', 'is not a user of this workspace');
  if (input.key_id && !key) throw Problem.field('key_id', 'is not a key of this workspace');
  if (key && input.user_id && key.userId !== input.user_id) {
    throw Problem.field('key_id', 'is not a key of that user');
  }
  const isMember = user?.admin === false || key?.admin === false;
  const scope = input.scope ?? defaultScopeFor(isMember, profile);
  return ownership(profile, scope, input.user_id ?? key?.userId ?? null, key?.id ?? null);
}
