import type { ClientBase } from 'pg';
import { withoutExcerpts } from './attempt-lines';
import { IN_ANY_STATE, sqlList, UNFINISHED_STATES } from './columns';
import { isNamed, NAMED, namedValues, type Stamped } from './named-rows';

const WAITS = `state in ${sqlList(UNFINISHED_STATES)}`;

/** The same however often the delivery is written again, so that it expires once. */
const ERASED_AT = `(
  select erased_at from erased_events e
  where e.workspace_uid = t.workspace_uid and e.acceptance = coalesce(t.redelivery_of, t.stamp))`;

/** The rank stays as it is, so that an attempt which was open can still succeed. */
const STATEMENTS = [
  `delete from log_contents t using ${NAMED} where ${isNamed('acceptance')}`,
  `delete from log_bodies t using ${NAMED} where ${isNamed('stamp')}`,
  `update log_events t set erased = true from ${NAMED} where ${isNamed('acceptance')}`,
  `update log_deliveries t set erased = true, wrapping = null, next_attempt_at = null,
    attempts = ${withoutExcerpts('attempts')},
    state = case when ${WAITS} then 'cancelled' else state end,
    ended_at = case when ${WAITS} then ${ERASED_AT} else ended_at end
  from ${NAMED} where ${isNamed('stamp')} and ${IN_ANY_STATE}`,
];

/** Takes the content out of the rows with these stamps, and cancels the deliveries that wait. */
export async function eraseRows(client: ClientBase, named: readonly Stamped[]): Promise<void> {
  if (named.length === 0) return;
  const values = namedValues(named);
  for (const statement of STATEMENTS) await client.query(statement, values);
}
