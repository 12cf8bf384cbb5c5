import { Migration } from '@mikro-orm/migrations';

/** The id is a hash, so nothing else leads to its row. Only a profile with such ids pays for this. */
export class FindMessages extends Migration {
  override up(): void {
    this.addSql(`create index log_deliveries_by_message on log_deliveries (message_id)
      where message_id is not null`);
  }
}
