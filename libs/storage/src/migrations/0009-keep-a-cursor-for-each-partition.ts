import { Migration } from '@mikro-orm/migrations';

/** `log_cursor` is dropped once its place has been found in each partition's stream, which takes NATS. */
const STATEMENTS = [
  `create table log_cursors (
    partition integer primary key,
    version uuid not null default gen_random_uuid(),
    sequence bigint not null default 0,
    time text,
    seen bigint not null default 0,
    behind_since bigint,
    quiet_through bigint not null default 0
  )`,
  `create table log_losses (
    only_row boolean primary key default true check (only_row),
    lost_before bigint not null
  )`,
  `insert into log_losses (lost_before) select coalesce(max(lost_before), 0) from log_cursor`,
];

export class KeepACursorForEachPartition extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
