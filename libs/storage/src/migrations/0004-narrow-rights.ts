import { Migration } from '@mikro-orm/migrations';

export class NarrowRights extends Migration {
  override up(): void {}
}
