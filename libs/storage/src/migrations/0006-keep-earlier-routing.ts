import { Migration } from '@mikro-orm/migrations';

export class KeepEarlierRouting extends Migration {
  override up(): void {}
}
