import type { WorkspaceUid } from '@hookjet/records';
import { Entity } from '@mikro-orm/core';
import {
  FlagColumn,
  FractionColumn,
  IntegerColumn,
  JsonColumn,
  NULLABLE,
  NumberColumn,
  NumberKey,
  TextColumn,
  TextKey,
  TimeColumn,
} from './columns';

/** `not_included` says that the customer's plan has no webhooks. */
type WebhooksDisabledReason = 'manual' | 'not_included';

@Entity({ tableName: 'workspaces' })
export class Workspace {
  @NumberKey() uid!: WorkspaceUid;
  @TextColumn() id!: string;
  @TextColumn() name!: string;
  @TextColumn() profile!: string;
  /** JSON text, because `7` and `"7"` are written differently in an envelope. */
  @TextColumn(NULLABLE) externalIdJson!: string | null;
  @FlagColumn() webhooksEnabled!: boolean;
  /** Only `manual` while webhooks are on. */
  @TextColumn() webhooksDisabledReason!: WebhooksDisabledReason;
  @FlagColumn() workspaceScopeEnabled!: boolean;
  /** Events a second. */
  @IntegerColumn(NULLABLE) ingestLimit!: number | null;
  /** Requests a second, over all its endpoints. */
  @FractionColumn(NULLABLE) rateLimit!: number | null;
  @FlagColumn() suspended!: boolean;
  @NumberColumn() resumedAt!: number;
  /** The operator's own, and never shown to the workspace's users. */
  @JsonColumn() metadata!: Record<string, string>;
  @TimeColumn() createdAt!: Date;
  @TimeColumn() updatedAt!: Date;
}

export function externalIdOf(workspace: Pick<Workspace, 'externalIdJson'>): string | number | null {
  return JSON.parse(workspace.externalIdJson ?? 'null') as string | number | null;
}

@Entity({ tableName: 'users' })
export class User {
  @NumberKey() workspaceUid!: WorkspaceUid;
  @TextKey() id!: string;
  @TextColumn(NULLABLE) name!: string | null;
  @TextColumn(NULLABLE) email!: string | null;
  @FlagColumn() admin!: boolean;
  @FlagColumn() active!: boolean;
  /** `apply` deactivated them for being absent, so it activates them when they are back. */
  @FlagColumn() pruned!: boolean;
  @TimeColumn() createdAt!: Date;
  @TimeColumn() updatedAt!: Date;
}
