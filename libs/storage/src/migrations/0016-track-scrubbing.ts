import { Migration } from '@mikro-orm/migrations';

/**
 * An erased event or a deleted workspace joins a round once its messages in NATS are overwritten.
 * The round ends when the files that may have older copies are gone too.
 */
const STATEMENTS = [
  `create table scrub_rounds (
    id bigint generated always as identity primary key,
    partition integer not null,
    barriers jsonb not null,
    emptied_at bigint
  )`,
  `create table deleted_workspaces (
    workspace_uid bigint primary key,
    created_at bigint not null,
    erased_at bigint not null,
    scrub_round bigint
  )`,
  `alter table erased_events add column scrub_round bigint`,
];

export class TrackScrubbing extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
