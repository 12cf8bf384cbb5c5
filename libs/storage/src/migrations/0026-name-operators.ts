import { Migration } from '@mikro-orm/migrations';

const STATEMENTS: string[] = [];

export class NameOperators extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
