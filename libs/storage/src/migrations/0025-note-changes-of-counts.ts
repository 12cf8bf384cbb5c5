import { Migration } from '@mikro-orm/migrations';
import { COUNTS, STATES, timeOf } from './0012-count-the-log';

const minuteOf = (stamp: string): string => `${timeOf(stamp)} / 60000 * 60000`;

/** The sign is 1 for rows as they are now, and -1 for rows as they were. */
const signed = (rows: string, sign: number): string =>
  `select workspace_uid, endpoint_uid, stamp, state, attempt_count, ${sign} as sign from ${rows}`;

const noteDeliveries = (rows: string): string => `
  insert into log_count_changes (workspace_uid, endpoint_uid, start, attempts, ${STATES.join(', ')})
  select workspace_uid, endpoint_uid, ${minuteOf('stamp')}, sum(sign * attempt_count),
    ${STATES.map((state) => `sum(sign * (state = '${state}')::int)`).join(', ')}
  from (${rows}) as changed group by 1, 2, 3`;

const trigger = (name: string, on: string, statement: string): string => `
  create function ${name}() returns trigger language plpgsql as $$
    begin ${statement}; return null; end $$;
  create trigger ${name} after ${on} execute function ${name}()`;

/** A rebuild sets `hookjet.counted` when it puts back rows that were counted before. */
const onInsert = (table: string): string => `
  insert on ${table} referencing new table as added for each statement
  when (current_setting('hookjet.counted', true) is distinct from 'on')`;

const STATEMENTS = [
  // A row whose endpoint is 0 changes only its workspace's counts. The table is emptied every few
  // seconds, and would be locked each time to give back pages that it is about to need.
  `create table log_count_changes (
    workspace_uid bigint not null,
    endpoint_uid bigint not null default 0,
    start bigint not null,
    ${COUNTS.map((count) => `${count} integer not null default 0`).join(', ')}
  ) with (vacuum_truncate = false)`,
  `create index log_count_changes_by_workspace on log_count_changes (workspace_uid)`,

  // They count what is written through the parent. Retention works on the segments, past them.
  trigger(
    'count_new_events',
    onInsert('log_events'),
    `insert into log_count_changes (workspace_uid, start, events)
      select workspace_uid, ${minuteOf('acceptance')}, count(*) from added group by 1, 2`,
  ),
  trigger('count_new_deliveries', onInsert('log_deliveries'), noteDeliveries(signed('added', 1))),
  trigger(
    'count_changed_deliveries',
    'update on log_deliveries referencing old table as before new table as after for each statement',
    noteDeliveries(`${signed('before', -1)} union all ${signed('after', 1)}`),
  ),
];

export class NoteChangesOfCounts extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
