import { Migration } from '@mikro-orm/migrations';

/** How far a worker has copied into the log the events that the first release left in EVENTS. */
export class CopyTheFirstEvents extends Migration {
  override up(): void {
    this.addSql(`create table log_backfills (
      partition integer primary key,
      cursor jsonb,
      is_done boolean not null
    )`);
  }
}
