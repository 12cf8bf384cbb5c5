import { SHARED, type WorkspaceUid } from '@hookjet/records';
import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from './database';
import { type ActorType, AuditEntry, type FieldChange } from './entities/audit-entry';
import type { Endpoint } from './entities/endpoint';

/** Who did something, as the audit log names them. */
export interface Author {
  readonly type: ActorType;
  readonly userId: string | null;
  readonly keyId: string | null;
  readonly actingAdmin: string | null;
  /** Of a named operator key. */
  readonly operatorKeyId?: string;
}

/** Hookjet itself. */
export const SYSTEM: Author = { type: 'system', userId: null, keyId: null, actingAdmin: null };

/**
 * The entry is written when `em` is flushed, together with the change that it tells of. One for
 * `SHARED` is the installation's.
 */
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
    workspaceUid: workspaceUid === SHARED ? null : workspaceUid,
    action,
    actorType: actor.type,
    actorUserId: actor.userId,
    actorKeyId: actor.operatorKeyId ?? actor.keyId,
    targetId,
    details: actor.actingAdmin ? { ...details, acting_admin: actor.actingAdmin } : details,
    changes: changes.length > 0 ? changes : null,
    createdAt: new Date(),
  });
}

/** For what the operator does to the installation as a whole. */
export function auditInstallation(
  em: EntityManager,
  actor: Author,
  action: string,
  details?: Record<string, unknown>,
): void {
  audit(em, SHARED, actor, `installation.${action}`, 'installation', details);
}

/** For work on `count` things that is done in many transactions, once it is over. */
export async function auditChore(
  database: Database,
  actor: Author,
  action: string,
  count: number,
): Promise<void> {
  if (count === 0) return;
  const em = database.fork();
  auditInstallation(em, actor, action, { count });
  await em.flush();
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
