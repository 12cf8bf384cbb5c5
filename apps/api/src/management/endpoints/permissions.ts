import type { EndpointSnapshot } from '@hookjet/directory';
import type { Profile } from '@hookjet/profiles';
import { ApiKey, type Database, type Endpoint, type EndpointScope } from '@hookjet/storage';
import { type Caller, requireAdmin, requireScope } from '../../access';
import { Problem } from '../../http';

type Owned = Pick<Endpoint, 'scope' | 'userId'>;

const owns = (caller: Caller, endpoint: Owned): boolean =>
  endpoint.scope === 'user' && endpoint.userId === caller.userId;

/** Throws for a member where the profile keeps webhooks to admins. */
export function mayUseEndpoints(caller: Caller): void {
  if (caller.profile.endpoints.adminsOnly) requireAdmin(caller, 'Managing endpoints');
}

export function canSee(caller: Caller, endpoint: Owned): boolean {
  return caller.admin || owns(caller, endpoint);
}

/** What was sent for a recipient alone is not for an admin, even one who acts on their behalf. */
export function mayReadPersonal(caller: Caller, endpoint: Owned): boolean {
  return caller.operator || (owns(caller, endpoint) && caller.actingAdmin === null);
}

/** An admin reads every endpoint, but changes only their own and the workspace's. */
export function requireMayChange(caller: Caller, endpoint: Owned): void {
  if (caller.operator || owns(caller, endpoint)) return;
  if (caller.admin && endpoint.scope === 'workspace') return;
  throw new Problem(403, 'NOT_ENDPOINT_OWNER', 'Only its owner can change a user endpoint');
}

/** Acting on behalf of a member is no way round `requireMayChange`, where secrets are concerned. */
export function requireMayHoldSecret({ actingAdmin }: Caller): void {
  if (actingAdmin === null) return;
  const detail =
    "Only its owner can see or rotate a user endpoint's secret, not an admin on their behalf";
  throw new Problem(403, 'NOT_ENDPOINT_OWNER', detail);
}

/** For every way to send a delivery again. */
export function requireMayResend(caller: Caller, endpoint: EndpointSnapshot): void {
  requireScope(caller, endpoint.profile.retryScope);
  requireMayChange(caller, endpoint);
}

/** Whoever sees an endpoint may replay to it, unless its profile or its workspace's says otherwise. */
export function requireMayReplay(
  caller: Caller,
  { profile }: Pick<EndpointSnapshot, 'profile'>,
): void {
  if (!caller.operator && (profile.replayIsOperatorOnly || caller.profile.replayIsOperatorOnly)) {
    throw new Problem(403, 'OPERATOR_REQUIRED', 'Only the operator can replay events here');
  }
  requireScope(caller, profile.retryScope);
}

/** The workspace's switches stop creating and changing; never reading or deleting. */
export function requireSwitchedOn({ operator, workspace }: Caller, scope: EndpointScope): void {
  if (operator) return;
  if (!workspace.webhooksEnabled) {
    throw new Problem(403, 'WEBHOOKS_DISABLED', 'Webhooks are switched off for this workspace');
  }
  if (scope === 'workspace' && !workspace.workspaceScopeEnabled) {
    const detail = 'Endpoints with the workspace scope are switched off for this workspace';
    throw new Problem(403, 'WORKSPACE_SCOPE_DISABLED', detail);
  }
}

export function requireMayCreate(caller: Caller, scope: EndpointScope): void {
  if (scope === 'workspace')
    requireAdmin(caller, 'The workspace scope', 'WORKSPACE_SCOPE_NEEDS_ADMIN');
  requireSwitchedOn(caller, scope);
}

/** Where endpoints follow their key, one whose key is gone can never get an event again. */
export async function requireCreatingKey(
  database: Database,
  caller: Caller,
  { workspaceUid, keyId }: Endpoint,
  profile: Profile,
): Promise<void> {
  if (caller.operator || keyId === null || !profile.endpoints.followKey) return;
  if (await database.fork().count(ApiKey, { workspaceUid, id: keyId })) return;
  const detail = 'The key that created this endpoint was deleted, so it can only be deleted';
  throw new Problem(409, 'ENDPOINT_KEY_DELETED', detail);
}

export function requireOperatorFor<Input extends object>(
  caller: Caller,
  input: Input,
  fields: readonly (keyof Input & string)[],
): void {
  const used = caller.operator ? [] : fields.filter((field) => input[field] !== undefined);
  if (used.length === 0) return;
  throw new Problem(403, 'OPERATOR_REQUIRED', `Only the operator can give ${used.join(', ')}`, {
    errors: used.map((location) => ({ location, message: 'can be given only by the operator' })),
  });
}
