import { Migration } from '@mikro-orm/migrations';

/** A row here keeps an event's content from coming back. It is `scrubbed` once NATS has lost it too. */
const STATEMENTS = [
  `create table erased_events (
    workspace_uid bigint not null,
    acceptance uuid not null,
    erased_at bigint not null,
    scrubbed boolean not null default false,
    primary key (workspace_uid, acceptance)
  )`,
  `create index erased_events_unscrubbed on erased_events (erased_at) where not scrubbed`,
];

export class RememberErasedEvents extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
