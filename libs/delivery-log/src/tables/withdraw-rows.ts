import type { ClientBase } from 'pg';
import { IN_ANY_STATE, sqlList, UNFINISHED_STATES } from './columns';
import { isNamed, NAMED, namedValues, type Stamped } from './named-rows';

const OF_ITS_EVENT = `
  w.workspace_uid = t.workspace_uid and w.acceptance = coalesce(t.redelivery_of, t.stamp)`;

/** The rank stays as it is, so that an attempt which was open can still succeed. */
const CANCEL = `
  update log_deliveries t set state = 'cancelled', next_attempt_at = null,
    ended_at = (select withdrawn_at from withdrawn_events w where ${OF_ITS_EVENT})
  from ${NAMED} where ${isNamed('stamp')} and state in ${sqlList(UNFINISHED_STATES)}`;

/** One for each event and endpoint. The lock keeps a job that is being forgotten from failing it. */
const NOTE_RECEIPTS = `
  insert into withdrawal_receipts as old
    (job_id, acceptance, endpoint_uid, workspace_uid, stamp, alias, event_id, event_type, succeeded)
  select distinct on (w.acceptance, t.endpoint_uid) w.job_id, w.acceptance, t.endpoint_uid,
    t.workspace_uid, t.stamp, t.alias, t.event_id, t.event_type, t.state = 'succeeded'
  from ${NAMED}, lateral (
    select * from log_deliveries t where ${isNamed('stamp')} and ${IN_ANY_STATE} offset 0) t,
    lateral (select * from withdrawn_events w where ${OF_ITS_EVENT} offset 0) w
  where t.attempt_count > 0 and exists (select from jobs where id = w.job_id for key share)
  order by w.acceptance, t.endpoint_uid, t.state <> 'succeeded', t.stamp
  on conflict (job_id, acceptance, endpoint_uid) do update
  set succeeded = true, stamp = excluded.stamp, alias = excluded.alias
  where excluded.succeeded and not old.succeeded`;

/** Of the deliveries with these stamps: cancels those that wait, and notes those that were attempted. */
export async function withdrawRows(client: ClientBase, named: readonly Stamped[]): Promise<void> {
  if (named.length === 0) return;
  const values = namedValues(named);
  for (const statement of [CANCEL, NOTE_RECEIPTS]) await client.query(statement, values);
}
