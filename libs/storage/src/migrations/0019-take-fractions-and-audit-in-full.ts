import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  `alter table workspaces alter rate_limit type double precision`,
  `alter table endpoints alter rate_limit type double precision`,
];

export class TakeFractionsAndAuditInFull extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
