import type { WorkspaceUid } from '@hookjet/records';
import type { EntityManager } from '@mikro-orm/postgresql';
import { type ActorType, AuditEntry, type FieldChange } from './entities/audit-entry';
import type { Endpoint } from './entities/endpoint';

/** Who did something, as the audit log names them. */
export interface Author {
  readonly type: ActorType;
  readonly userId: string | null;
  readonly keyId: string | null;
  readonly actingAdmin: string | null;
}

/** Hookjet itself. */
export const SYSTEM: Author = { type: 'system', userId: null, keyId: null, actingAdmin: null };

/** The entry is written when `em` is flushed, together with the change that it tells of. */
export function audit(
  em: EntityManager,
  workspaceUid: WorkspaceUid,
  actor: Author,
  action: string,
  targetId: string,
  details: Record<string, unknown> = {},
  changes: FieldChange[] = [],
): void {
  em.create(AuditEntry, {
    workspaceUid,
    action,
    actorType: actor.type,
    actorUserId: actor.userId,
    actorKeyId: actor.keyId,
    targetId,
    details: actor.actingAdmin ? { ...details, acting_admin: actor.actingAdmin } : details,
    changes: changes.length > 0 ? changes : null,
    createdAt: new Date(),
  });
}

/** Gives only the origin of its URL: paths and queries often hold tokens, and entries are kept. */
export function auditEndpoint(
  em: EntityManager,
  { workspaceUid, id, url, name, scope, userId }: Endpoint,
  actor: Author,
  action: `endpoint.${string}`,
  details: Record<string, unknown> = {},
  changes?: FieldChange[],
): void {
  const about = {
    url: new URL(url).origin,
    user_id: scope === 'user' ? userId : undefined,
    name: action === 'endpoint.deleted' ? name : undefined,
  };
  audit(em, workspaceUid, actor, action, id, { ...about, ...details }, changes);
}
