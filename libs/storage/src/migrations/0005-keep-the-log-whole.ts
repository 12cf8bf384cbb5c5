import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  `alter table log_deliveries add column ended_at bigint`,
  `alter table recoveries add column retention_cutoff bigint`,
];

export class KeepTheLogWhole extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
