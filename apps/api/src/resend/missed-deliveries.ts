import { TEST_BODY_KEY } from '../log/vocabulary';

/**
 * An endpoint's first deliveries that never got through, and that no redelivery has made good, is
 * still trying to, or has tried to since this recovery was asked for.
 *
 * $1 workspace, $2 endpoint, $3 after this stamp, $4 before this stamp, $5 the recovery's id.
 */
const missedAs = (state: 'dead' | 'cancelled'): string => `
  select d.stamp from log_deliveries d
  where d.workspace_uid = $1 and d.endpoint_uid = $2 and d.state = '${state}'
    and d.stamp > $3 and d.stamp < $4
    and d.redelivery_of is null and d.body_key <> '${TEST_BODY_KEY}'
    and not exists (
      select from log_deliveries again
      where again.workspace_uid = d.workspace_uid and again.event_id = d.event_id
        and again.redelivery_of = d.stamp and again.endpoint_uid + 0 = d.endpoint_uid
        and (again.state not in ('dead', 'cancelled') or again.stamp > $5) offset 0)`;

const both = (tail: string): string =>
  `((${missedAs('dead')} ${tail}) union all (${missedAs('cancelled')} ${tail})) as missed`;

export const COUNT_MISSED = `select count(*)::int from ${both('')}`;

export function oldestMissed(limit: number): string {
  const oldest = `order by stamp limit ${limit}`;
  return `select stamp from ${both(oldest)} ${oldest}`;
}
