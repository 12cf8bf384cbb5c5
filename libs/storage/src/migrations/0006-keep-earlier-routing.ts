import { Migration } from '@mikro-orm/migrations';

/** For each table, the columns that decide who gets an event, by their names in a snapshot. */
const WATCHED = {
  workspaces: {
    webhooksEnabled: 'webhooks_enabled',
    workspaceScopeEnabled: 'workspace_scope_enabled',
  },
  users: { active: 'active', admin: 'admin' },
  api_keys: { active: 'active', admin: 'admin' },
  endpoints: { eventTypes: 'event_types', filter: 'filter' },
};

/** Triggers, so that no route, import or later feature can change these without leaving a trace. */
function watch(table: string, fields: Record<string, string>): string {
  const columns = (row: string): string =>
    Object.values(fields)
      .map((column) => `${row}.${column}`)
      .join(', ');
  const pairs = Object.entries(fields).map(([name, column]) => `'${name}', old.${column}`);
  const workspace = table === 'workspaces' ? 'old.uid' : 'old.workspace_uid';
  const key = table === 'endpoints' ? 'old.uid' : 'old.id';
  return `
    create function keep_earlier_${table}() returns trigger language plpgsql as $$ begin
      insert into earlier_routing (workspace_uid, subject, old)
      values (${workspace}, '${table} ' || ${key}, jsonb_build_object(${pairs.join(', ')}));
      return null;
    end $$;
    create trigger keep_earlier after update on ${table} for each row
      when ((${columns('old')}) is distinct from (${columns('new')}))
      execute function keep_earlier_${table}()`;
}

export class KeepEarlierRouting extends Migration {
  override up(): void {
    this.addSql(`
      create table earlier_routing (
        workspace_uid bigint not null references workspaces on delete cascade,
        number bigint generated always as identity,
        subject text not null,
        old jsonb not null,
        marker_sequence bigint,
        marker_time bigint,
        primary key (workspace_uid, number)
      );
      create index on earlier_routing (workspace_uid, marker_sequence);
      create index on earlier_routing (marker_time);

      alter table log_set_aside add retried_at bigint
    `);
    for (const [table, fields] of Object.entries(WATCHED)) this.addSql(watch(table, fields));
  }
}
