import { Migration } from '@mikro-orm/migrations';
import { STATES, timeOf } from './0012-count-the-log';
import { signed } from './0014-partition-the-log';
import { counter } from './0020-find-messages-and-count-quarters';

const minuteOf = (stamp: string): string => `${timeOf(stamp)} / 60000 * 60000`;

const noteDeliveries = (rows: string): string => `
  insert into log_count_changes (workspace_uid, endpoint_uid, start, attempts, ${STATES.join(', ')})
  select workspace_uid, endpoint_uid, ${minuteOf('stamp')}, sum(sign * attempt_count),
    ${STATES.map((state) => `sum(sign * (state = '${state}')::int)`).join(', ')}
  from (${rows}) as changed group by 1, 2, 3`;

const STATEMENTS = [
  // A row whose endpoint is 0 changes only its workspace's counts. The table is emptied every few
  // seconds, and would be locked each time to give back pages that it is about to need.
  `create table log_count_changes (
    workspace_uid bigint not null,
    endpoint_uid bigint not null default 0,
    start bigint not null,
    ${['events', 'attempts', ...STATES].map((count) => `${count} integer not null default 0`).join(', ')}
  ) with (vacuum_truncate = false)`,
  `create index log_count_changes_by_workspace on log_count_changes (workspace_uid)`,

  counter(
    'count_new_events',
    `insert into log_count_changes (workspace_uid, start, events)
      select workspace_uid, ${minuteOf('acceptance')}, count(*) from added group by 1, 2`,
  ),
  counter('count_new_deliveries', noteDeliveries(signed('added', 1))),
  counter(
    'count_changed_deliveries',
    noteDeliveries(`${signed('before', -1)} union all ${signed('after', 1)}`),
  ),
];

export class NoteChangesOfCounts extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
