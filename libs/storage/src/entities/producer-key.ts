import { Entity } from '@mikro-orm/core';
import { JsonColumn, NULLABLE, TextColumn, TextKey, TimeColumn } from './columns';

@Entity({ tableName: 'producer_keys' })
export class ProducerKey {
  @TextKey() id!: string;
  @TextColumn() name!: string;
  @TextColumn() tokenHash!: string;
  /** Workspace ids; null for all. */
  @JsonColumn(NULLABLE) workspaces!: string[] | null;
  @TimeColumn() createdAt!: Date;
}
