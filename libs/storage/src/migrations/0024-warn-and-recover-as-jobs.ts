import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  // The latest run of failures of each endpoint that people have been warned of.
  `create table log_warnings (
    endpoint_uid bigint primary key,
    workspace_uid bigint not null,
    since bigint not null
  )`,
];

export class WarnAndRecoverAsJobs extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
