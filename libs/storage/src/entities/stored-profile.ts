import { Entity } from '@mikro-orm/core';
import { TextColumn, TextKey, TimeColumn } from './columns';

@Entity({ tableName: 'profiles' })
export class StoredProfile {
  @TextKey() name!: string;
  /** JSON text, because JSONB would reorder the members of an envelope. */
  @TextColumn() document!: string;
  @TimeColumn() updatedAt!: Date;
}
