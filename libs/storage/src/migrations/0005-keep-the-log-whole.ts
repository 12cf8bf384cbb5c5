import { Migration } from '@mikro-orm/migrations';

export class KeepTheLogWhole extends Migration {
  override up(): void {}
}
