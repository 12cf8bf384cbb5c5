import type { Profile } from '@hookjet/profiles';
import type { ActorType, Role, Workspace } from '@hookjet/storage';
import { Problem } from '../http';
import type { Operator } from './operators';

export interface Actor {
  /** What the request came with. */
  readonly type: ActorType;
  /** Bound only by `role`. False once the operator acts on behalf of a user. */
  readonly operator: boolean;
  /** Of an operator key, even while it acts on behalf of a user. */
  readonly role: Role | null;
  /** The root key has none. */
  readonly operatorKeyId?: string;
  /** True for the operator as well. */
  readonly admin: boolean;
  readonly userId: string | null;
  /** Of a workspace key. */
  readonly keyId: string | null;
  /** The admin whose key or link this is, when they act on behalf of another user. */
  readonly actingAdmin: string | null;
  readonly readOnly: boolean;
  /** Null grants every scope. */
  readonly scopes: readonly string[] | null;
}

/** Who is asking, and in which workspace. */
export interface Caller extends Actor {
  readonly workspace: Workspace;
  /** The workspace's. An endpoint may be on another. */
  readonly profile: Profile;
}

export const actorOf = ({ role, key }: Operator): Actor => ({
  type: 'operator',
  operator: true,
  role,
  operatorKeyId: key?.id,
  admin: true,
  userId: null,
  keyId: null,
  actingAdmin: null,
  readOnly: false,
  scopes: null,
});

export function requireOperator(actor: Pick<Actor, 'operator'>, what = 'This'): void {
  if (!actor.operator) throw new Problem(403, 'OPERATOR_REQUIRED', `${what} needs an operator key`);
}

export function requireAdmin(actor: Actor, what = 'This', code = 'ADMIN_REQUIRED'): void {
  if (!actor.admin) throw new Problem(403, code, `${what} needs an admin's key`);
}

export function requireMayWrite(actor: Actor): void {
  if (!actor.readOnly) return;
  const holder = actor.type === 'portal' ? 'portal link' : 'key';
  throw new Problem(
    403,
    'READ_ONLY',
    `This ${holder} is read-only: it changes nothing and sees no secret`,
  );
}

export function requireScope(actor: Actor, scope: string | null): void {
  if (scope === null || actor.scopes === null || actor.scopes.includes(scope)) return;
  throw new Problem(403, 'SCOPE_REQUIRED', `This needs a key with the scope ${scope}`, {
    facts: { scope },
  });
}
