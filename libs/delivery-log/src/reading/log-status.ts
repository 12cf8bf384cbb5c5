import { Pairing } from '@hookjet/directory';
import type { DisabledReason } from '@hookjet/storage';
import type { Pool } from 'pg';
import { STILL_ASIDE } from './set-aside-list';

const READ = `
  select (select coalesce(json_object_agg(partition, c), '{}') from (
      select partition, seen, behind_since from log_cursors) as c) as cursors,
    (select count(*)::float8 from notices) as notices,
    (select count(*)::float8 from log_set_aside where ${STILL_ASIDE}) as set_aside,
    (select json_object_agg(disabled_reason, count) from (
      select disabled_reason, count(*) from endpoints where status = 'disabled' group by 1) as off
    ) as disabled`;

export interface LogStatus {
  /** By partition. */
  cursors: Record<number, { seen: number; behind_since: number | null }>;
  notices: number;
  set_aside: number;
  disabled: Partial<Record<DisabledReason, number>> | null;
}

export async function readLogStatus(pool: Pool): Promise<LogStatus> {
  return (await pool.query<LogStatus>(READ)).rows[0] as LogStatus;
}

/** By partition, the last sequence of FACTS that may be trimmed, since the log has it. */
export async function lastSpareFacts(pairing: Pairing, pool: Pool): Promise<Map<number, number>> {
  // Another database knows neither the real retention nor what the real log has yet to read.
  await pairing.confirm();
  const { rows } = await pool.query<{ partition: number; sequence: number }>(
    'select partition, sequence::float8 from log_cursors',
  );
  // The last fact always stays, so that a projector that starts afresh can tell it is done.
  return new Map(rows.map(({ partition, sequence }) => [partition, Math.max(0, sequence - 1)]));
}
