import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  `alter table database_id add column namespace text not null default 'hookjet'`,
  `alter table producer_keys add column last_used_at timestamptz`,
  // The audience is null for `all`.
  `alter table log_events add column source text collate "C", add column audience text`,
];

export class NoteOriginsAndAudiences extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
