import type { MovedFact, Namespace } from '@hookjet/broker';
import type { FactOrigin } from '@hookjet/records';
import type { ClientBase } from 'pg';

/** For each partition, the last fact that layout 1 had stored at or before this place. */
type FindMoved = (through: FactOrigin) => Promise<(MovedFact | undefined)[]>;

interface OldCursor {
  sequence: number;
  time: string | null;
  quiet_through: number;
}

const ADD_CURSOR = `
  insert into log_cursors (partition, sequence, seen, time, quiet_through)
  values ($1, $2, $2, $3, $4) on conflict do nothing`;

const COPY_SET_ASIDE = `
  insert into log_set_aside (stream, sequence, set_aside_at, reason, retried_at)
  select $3, $4, set_aside_at, reason, retried_at from log_set_aside
  where stream = $1 and sequence = $2 on conflict do nothing`;

async function carryCursor(client: ClientBase, old: OldCursor, find: FindMoved): Promise<void> {
  const written = await find({ sequence: old.sequence, time: old.time ? Date.parse(old.time) : 0 });
  const quiet = old.quiet_through
    ? await find({ sequence: old.quiet_through, time: Infinity })
    : [];
  for (const [partition, fact] of written.entries()) {
    const { sequence = 0, time } = fact?.cursor ?? {};
    await client.query(ADD_CURSOR, [
      partition,
      sequence,
      time,
      quiet[partition]?.cursor.sequence ?? 0,
    ]);
  }
}

async function carrySetAside(
  client: ClientBase,
  namespace: Namespace,
  sequence: number,
  find: FindMoved,
): Promise<void> {
  const old = [namespace.layout.name, sequence];
  let isMoved = false;
  for (const [partition, fact] of (await find({ sequence, time: Infinity })).entries()) {
    if (fact?.origin.sequence !== sequence) continue;
    await client.query(COPY_SET_ASIDE, [
      ...old,
      namespace.facts(partition).name,
      fact.cursor.sequence,
    ]);
    isMoved = true;
  }
  if (isMoved)
    await client.query('delete from log_set_aside where stream = $1 and sequence = $2', old);
}

/**
 * The log's part of the migration from stream layout 1: what pointed into the one stream of facts now
 * points into each partition's. It works as well on an old backup that is restored later.
 */
export async function followMovedFacts(
  client: ClientBase,
  namespace: Namespace,
  find: FindMoved,
): Promise<void> {
  const due = await client.query(`select where to_regclass('log_cursor') is not null`);
  if (!due.rowCount) return;
  const cursors = await client.query<OldCursor>(
    'select sequence::float8, time, quiet_through::float8 from log_cursor',
  );
  for (const old of cursors.rows) await carryCursor(client, old, find);
  const setAside = await client.query<{ sequence: number }>(
    'select sequence::float8 from log_set_aside where stream = $1',
    [namespace.layout.name],
  );
  for (const { sequence } of setAside.rows) await carrySetAside(client, namespace, sequence, find);
  await client.query('drop table log_cursor');
}
