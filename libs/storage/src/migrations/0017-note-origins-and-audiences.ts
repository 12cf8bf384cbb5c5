import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [`alter table database_id add column namespace text not null default 'hookjet'`];

export class NoteOriginsAndAudiences extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
