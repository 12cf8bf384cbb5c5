import { Migration } from '@mikro-orm/migrations';
import { STAMPED_TABLES } from './0012-count-the-log';

const NEW_COLUMNS = [
  `alter table log_deliveries add column wrapping text, add column erased boolean`,
  `alter table log_events add column erased boolean`,
  `alter table log_cursors add column events_sequence bigint not null default 0,
    add column events_time text`,
  `create table log_contents (
    workspace_uid bigint not null,
    acceptance uuid not null,
    data bytea not null,
    additions bytea,
    primary key (workspace_uid, acceptance)
  )`,
  // Compressing a large event would cost more than all the rest of its delivery.
  `alter table log_contents alter column data set storage external,
    alter column additions set storage external`,
];

/** The table becomes the first segment as it is, so no row is copied and no index is built. */
const partition = ([table, stamp]: [string, string]): string => `
  do $$ begin
    alter table ${table} rename to ${table}_1;
    create table ${table} (like ${table}_1 including indexes including storage)
      partition by range (${stamp});
    execute format(
      'alter table ${table} attach partition ${table}_1 for values from (minvalue) to (%L)',
      (select rpad(lpad(to_hex(ends), 12, '0'), 32, '0') from log_segments));
    alter table ${table}_1 drop constraint if exists first_segment;
  end $$`;

export class PartitionTheLog extends Migration {
  override up(): void {
    const tables: [string, string][] = [['log_contents', 'acceptance'], ...STAMPED_TABLES];
    for (const statement of [...NEW_COLUMNS, ...tables.map(partition)]) {
      this.addSql(statement);
    }
  }
}
