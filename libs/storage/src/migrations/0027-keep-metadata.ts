import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = ['workspaces', 'endpoints'].flatMap((table) => [
  `alter table ${table} add column metadata jsonb not null default '{}'`,
  // Settings change seldom, so each change pays for its entries, and no search reads a pending list.
  `create index on ${table} using gin (metadata jsonb_path_ops) with (fastupdate = off)`,
]);

export class KeepMetadata extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
