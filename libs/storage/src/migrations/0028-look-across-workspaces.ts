import { Migration } from '@mikro-orm/migrations';

const STATEMENTS: string[] = [];

export class LookAcrossWorkspaces extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
