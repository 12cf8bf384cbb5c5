import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  `alter table log_deliveries add column ended_at bigint`,
  // Nothing says when these ended, so each gets a full retention in which to be recovered. The many
  // that succeeded are not rewritten: their last attempt says when they ended.
  `update log_deliveries set ended_at = extract(epoch from now()) * 1000
    where state in ('dead', 'cancelled')`,
  `alter table recoveries add column retention_cutoff bigint`,
];

export class KeepTheLogWhole extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
