import type { Logged, Mark, Namespace, Stream } from '@hookjet/broker';
import { Pairing } from '@hookjet/directory';
import type { DisabledReason } from '@hookjet/storage';
import type { Pool } from 'pg';
import { STILL_ASIDE } from './set-aside-list';

const READ = `
  select (select coalesce(json_object_agg(partition, c), '{}') from (
      select partition, sequence, seen, behind_since from log_cursors) as c) as cursors,
    (select count(*)::float8 from notices) as notices,
    (select count(*)::float8 from log_set_aside where ${STILL_ASIDE}) as set_aside,
    (select json_object_agg(disabled_reason, count) from (
      select disabled_reason, count(*) from endpoints where status = 'disabled' group by 1) as off
    ) as disabled`;

export interface LogStatus {
  /** By partition. All up to `sequence` is in the log, and all up to `seen` has been read. */
  cursors: Record<number, { sequence: number; seen: number; behind_since: number | null }>;
  notices: number;
  set_aside: number;
  disabled: Partial<Record<DisabledReason, number>> | null;
}

export async function readLogStatus(pool: Pool): Promise<LogStatus> {
  return (await pool.query<LogStatus>(READ)).rows[0] as LogStatus;
}

/**
 * Cursors are committed without waiting for the disk. Locking a row makes this statement wait, so
 * that no crash of Postgres can move a cursor back to what has been trimmed.
 */
const DURABLE_CURSORS = `
  select partition, sequence::float8, time, events_sequence::float8, events_time
  from log_cursors, installation for key share of installation`;

interface Cursors {
  partition: number;
  sequence: number;
  time: string | null;
  events_sequence: number;
  events_time: string | null;
}

/** By stream, the last message of EVENTS and FACTS that may be removed, since the log has it. */
export async function lastSpareMessages(
  pairing: Pairing,
  pool: Pool,
  namespace: Namespace,
): Promise<Logged> {
  // Another database knows neither the real retention nor what the real log has yet to read.
  await pairing.confirm();
  const { rows } = await pool.query<Cursors>(DURABLE_CURSORS);
  const spare = new Map<string, Mark>();
  // The last message always stays: a projector that starts afresh can then tell that it is done,
  // and a purge that empties a stream can take along a message that arrives meanwhile.
  const allow = ({ name }: Stream, sequence: number, time: string | null): void => {
    if (time) spare.set(name, { sequence: sequence - 1, time: Date.parse(time) });
  };
  for (const { partition, sequence, time, events_sequence, events_time } of rows) {
    allow(namespace.facts(partition), sequence, time);
    allow(namespace.events(partition), events_sequence, events_time);
  }
  return spare;
}
