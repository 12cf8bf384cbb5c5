import type { WorkspaceUid } from '@hookjet/records';
import { AuditEntry, type Endpoint } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import type { Actor } from '../access';

/** The entry is written when `em` is flushed, together with the change that it tells of. */
export function audit(
  em: EntityManager,
  workspaceUid: WorkspaceUid,
  actor: Actor,
  action: string,
  targetId: string,
  details: Record<string, unknown> = {},
): void {
  em.create(AuditEntry, {
    workspaceUid,
    action,
    actorType: actor.type,
    actorUserId: actor.userId,
    actorKeyId: actor.keyId,
    targetId,
    details: actor.actingAdmin ? { ...details, acting_admin: actor.actingAdmin } : details,
    createdAt: new Date(),
  });
}

/** Gives only the origin of its URL: paths and queries often hold tokens, and entries are kept. */
export function auditEndpoint(
  em: EntityManager,
  { workspaceUid, id, url }: Pick<Endpoint, 'workspaceUid' | 'id' | 'url'>,
  actor: Actor,
  action: `endpoint.${string}`,
  details: Record<string, unknown> = {},
): void {
  audit(em, workspaceUid, actor, action, id, { url: new URL(url).origin, ...details });
}
