import type { ApiKey, EndpointScope } from '@hookjet/storage';
import { Problem } from '../http';
import type { Ownership } from './draft';
import type { CreateEndpoint } from './endpoint-input';

/** What the workspace has under the ids that the operator gave. */
export interface NamedOwners {
  readonly userExists: boolean;
  readonly key: Pick<ApiKey, 'id' | 'userId'> | null | undefined;
}

export function ownership(
  scope: EndpointScope,
  userId: string | null,
  keyId: string | null,
): Ownership {
  if (scope === 'user' && userId === null) {
    throw Problem.field('user_id', 'is required for an endpoint with the user scope');
  }
  return { scope, userId, keyId: scope === 'workspace' ? keyId : null };
}

/** The operator names the owner, the creating key, or both. */
export function assignedOwnership(
  input: CreateEndpoint,
  scope: EndpointScope,
  { userExists, key }: NamedOwners,
): Ownership {
  if (input.user_id && !userExists)
    throw Problem.field('user_id', 'is not a user of this workspace');
  if (input.key_id && !key) throw Problem.field('key_id', 'is not a key of this workspace');
  if (key && input.user_id && key.userId !== input.user_id) {
    throw Problem.field('key_id', 'is not a key of that user');
  }
  return ownership(scope, input.user_id ?? key?.userId ?? null, key?.id ?? null);
}
