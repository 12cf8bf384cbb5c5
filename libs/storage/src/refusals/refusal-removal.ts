import { type Selection, subscribes } from '@hookjet/policy';
import { timeOf } from '@hookjet/records';
import type { EntityManager } from '@mikro-orm/postgresql';
import type { Pool } from 'pg';

/** Of the refusals that are not kept whole. One workspace's flood must not push out the others'. */
const MOST_ROWS = { ofWorkspace: 10_000, ofAll: 200_000 };

export const WITHOUT_MESSAGE = `subject = null, headers = null, body = null, recipients = null,
  kept_bytes = null`;

const beyond = (rows: number, among: string): string => `delete from refusals where id in (
  select id from (
    select id, row_number() over (${among} order by id desc) as place
    from refusals where kept_bytes is null
  ) ranked where place > ${rows})`;

export async function expireRefusals(pool: Pool): Promise<void> {
  await pool.query(`delete from refusals where refused_at < now() - interval '7 days'`);
  await pool.query(beyond(MOST_ROWS.ofWorkspace, 'partition by workspace'));
  await pool.query(beyond(MOST_ROWS.ofAll, ''));
}

export async function removeRefusalsOf(em: EntityManager, workspace: string): Promise<void> {
  await em.execute('delete from refusals where workspace = ?', [workspace]);
}

/**
 * Drops the kept messages that a selection covers, by the time of their refusal. One that could not
 * be read as an event counts as being for any recipient whose id it quotes.
 */
export async function eraseRefusals(em: EntityManager, selection: Selection): Promise<void> {
  const { from, before, workspaces, eventTypes = [], eventIds, recipient } = selection;
  const quoted = recipient && JSON.stringify(recipient);
  const conditions: [string, unknown][] = [
    ['refused_at >= ?', from && new Date(timeOf(from))],
    ['refused_at < ?', new Date(timeOf(before))],
    ['workspace in (select id from workspaces where uid in (?))', workspaces],
    ['event_id in (?)', eventIds],
    ['reference = ?', selection.reference],
    ['producer_key_id = ?', selection.producerKeyId],
    ['source = ?', selection.source],
    ['(recipients is null or recipients @> ?::jsonb)', quoted],
    [`(recipients is not null or position(convert_to(?, 'UTF8') in body) > 0)`, quoted],
  ];
  const given = conditions.filter(([, value]) => value !== undefined);
  const where = `kept_bytes is not null and ${given.map(([sql]) => sql).join(' and ')}`;
  const values = given.map(([, value]) => value);
  const found = await em.execute<{ type: string }[]>(
    `select distinct coalesce(event_type, '') as type from refusals where ${where}`,
    values,
  );
  const types = found.map(({ type }) => type).filter((type) => subscribes(eventTypes, type));
  if (types.length === 0) return;
  await em.execute(
    `update refusals set ${WITHOUT_MESSAGE} where ${where} and coalesce(event_type, '') in (?)`,
    [...values, types],
  );
}
