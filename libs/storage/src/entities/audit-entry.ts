import type { WorkspaceUid } from '@hookjet/records';
import { Entity, type Opt } from '@mikro-orm/core';
import { JsonColumn, NULLABLE, NumberColumn, NumberKey, TextColumn, TimeColumn } from './columns';

export type ActorType = 'operator' | 'key' | 'portal' | 'system';

export type AuditValue = string | number | boolean | readonly string[] | null;

export interface FieldChange {
  readonly field: string;
  readonly from: AuditValue;
  readonly to: AuditValue;
  /** The values were long, so these are only the parts where they differ. */
  readonly shortened?: boolean;
}

@Entity({ tableName: 'audit_entries' })
export class AuditEntry {
  @NumberKey(true) id!: number & Opt;
  /** Null for what belongs to the whole installation. */
  @NumberColumn(NULLABLE) workspaceUid!: WorkspaceUid | null;
  @TextColumn() action!: string;
  @TextColumn() actorType!: ActorType;
  @TextColumn(NULLABLE) actorUserId!: string | null;
  /** An operator key's, if that is the actor's type. */
  @TextColumn(NULLABLE) actorKeyId!: string | null;
  @TextColumn() targetId!: string;
  /** Never a secret. */
  @JsonColumn() details!: Record<string, unknown>;
  @JsonColumn(NULLABLE) changes!: FieldChange[] | null;
  @TimeColumn() createdAt!: Date;
}
