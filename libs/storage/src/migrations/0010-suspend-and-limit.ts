import { Migration } from '@mikro-orm/migrations';

/** A constant default goes in the catalog, so no table is rewritten. */
const SUSPENSION = `
  add suspended boolean not null default false,
  add resumed_at bigint not null default 0`;

export class SuspendAndLimit extends Migration {
  override up(): void {
    this.addSql(`
      create table installation (only_row boolean primary key default true check (only_row));
      insert into installation default values;

      alter table installation ${SUSPENSION};
      alter table workspaces ${SUSPENSION}, add ingest_limit integer, add rate_limit integer;
      alter table endpoints ${SUSPENSION}
    `);
  }
}
