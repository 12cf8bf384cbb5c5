import { Migration } from '@mikro-orm/migrations';

const NOW = '(extract(epoch from now()) * 1000)::bigint';
const firstStampAt = (time: string): string =>
  `rpad(lpad(to_hex(greatest(${time}, 0)), 12, '0'), 32, '0')`;

const STATEMENTS = [
  // The latest run of failures of each endpoint that people have been warned of.
  `create table log_warnings (
    endpoint_uid bigint primary key,
    workspace_uid bigint not null,
    since bigint not null
  )`,

  // A recovery walks an endpoint's failures by their events' acceptance, replays among them.
  `create index log_deliveries_failed
    on log_deliveries (endpoint_uid, (coalesce(redelivery_of, stamp)), stamp)
    where state in ('dead', 'cancelled')`,

  // A recovery becomes one endpoint's part of a job. A job is forgotten sooner, so there is no foreign key.
  `alter table recoveries add column job_id uuid, add column due_at bigint not null default 0`,
  `update recoveries set job_id = id`,
  `alter table recoveries alter column job_id set not null`,
  `drop index recoveries_queuing`,
  `create index recoveries_queuing on recoveries (endpoint_uid, id) where phase = 'queuing'`,
  `create index recoveries_due on recoveries (job_id, workspace_uid, due_at) where phase = 'queuing'`,

  // By these, one recovery finds what another has sent and the log has yet to show.
  `alter table recovery_items add column endpoint_uid bigint, add column sent_at bigint`,
  `update recovery_items set endpoint_uid = r.endpoint_uid, sent_at = case when sent then ${NOW} end
    from recoveries r where r.id = recovery_id`,
  `alter table recovery_items alter column endpoint_uid set not null`,
  `create index recovery_items_by_source on recovery_items (endpoint_uid, source)`,

  // Nothing says when the finished ones ended, so they are given the time at which they began.
  `insert into jobs
    (id, workspace_uid, endpoint_uid, kind, is_banning, total, done, state, selection, cursor, ended_at)
  select r.id, workspace_uid, endpoint_uid, 'recovery', false, total,
    (select count(*) from recovery_items where recovery_id = r.id and sent),
    case phase when 'queuing' then 'running' when 'queued' then 'completed' else 'cancelled' end,
    case when phase = 'queuing' then jsonb_build_object('workspaces', array[workspace_uid],
      'from', ${firstStampAt('since')}, 'before', ${firstStampAt('until')}) end,
    case when phase = 'queuing' then '{"workspace": 0, "steps": 0}'::jsonb end,
    case when phase <> 'queuing' then ('x' || left(replace(r.id::text, '-', ''), 12))::bit(48)::bigint end
  from recoveries r where exists (select from workspaces w where w.uid = workspace_uid)`,
];

export class WarnAndRecoverAsJobs extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
