import type { WorkspaceUid } from '@hookjet/records';
import { Entity } from '@mikro-orm/core';
import {
  FlagColumn,
  JsonColumn,
  NULLABLE,
  NumberKey,
  TextColumn,
  TextKey,
  TimeColumn,
} from './columns';

@Entity({ tableName: 'api_keys' })
export class ApiKey {
  @NumberKey() workspaceUid!: WorkspaceUid;
  @TextKey() id!: string;
  @TextColumn() userId!: string;
  @TextColumn(NULLABLE) name!: string | null;
  @TextColumn() tokenHash!: string;
  @FlagColumn() admin!: boolean;
  @FlagColumn() active!: boolean;
  @FlagColumn() readOnly!: boolean;
  /** Null grants every scope. */
  @JsonColumn(NULLABLE) scopes!: string[] | null;
  @TimeColumn() createdAt!: Date;
}

@Entity({ tableName: 'producer_keys' })
export class ProducerKey {
  @TextKey() id!: string;
  @TextColumn() name!: string;
  @TextColumn() tokenHash!: string;
  /** Workspace ids; null for all. */
  @JsonColumn(NULLABLE) workspaces!: string[] | null;
  @TimeColumn() createdAt!: Date;
  @TimeColumn(NULLABLE) lastUsedAt!: Date | null;
}

export const ROLES = ['admin', 'provisioner', 'support', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

@Entity({ tableName: 'operator_keys' })
export class OperatorKey {
  @TextKey() id!: string;
  @TextColumn() name!: string;
  @TextColumn() role!: Role;
  @TextColumn() tokenHash!: string;
  @TimeColumn() createdAt!: Date;
  @TimeColumn(NULLABLE) lastUsedAt!: Date | null;
}
