import { Migration } from '@mikro-orm/migrations';
import { STAMPED_TABLES } from './0012-count-the-log';

/** This keeps no reader or writer waiting, and spares the next migration a scan under its lock. */
export class CheckTheFirstSegment extends Migration {
  override up(): void {
    for (const [table] of STAMPED_TABLES) {
      this.addSql(`alter table ${table} validate constraint first_segment`);
    }
  }
}
