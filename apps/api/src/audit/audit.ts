import type { WorkspaceUid } from '@hookjet/records';
import { AuditEntry } from '@hookjet/storage';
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
    details,
    createdAt: new Date(),
  });
}
