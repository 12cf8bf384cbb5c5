import type { WorkspaceUid } from '@hookjet/records';
import { Entity } from '@mikro-orm/core';
import { FlagColumn, NULLABLE, NumberKey, TextColumn, TextKey, TimeColumn } from './columns';

@Entity({ tableName: 'users' })
export class User {
  @NumberKey() workspaceUid!: WorkspaceUid;
  @TextKey() id!: string;
  @TextColumn(NULLABLE) name!: string | null;
  @TextColumn(NULLABLE) email!: string | null;
  @FlagColumn() admin!: boolean;
  @FlagColumn() active!: boolean;
  @TimeColumn() createdAt!: Date;
  @TimeColumn() updatedAt!: Date;
}
