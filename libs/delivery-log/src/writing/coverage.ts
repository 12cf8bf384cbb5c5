import type { FactEntry } from '@hookjet/broker';
import type { Decision } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { ClientBase } from 'pg';
import { BulkTable } from '../tables/bulk-table';
import { attemptStarts, IN_ANY_STATE } from '../tables/columns';
import type { DeliveryRow } from '../tables/delivery-row';
import { isBadFact } from './bad-facts';
import { Fold, keyOf } from './fold';

/** The survey waits for NATS between its statements. */
const MAX_IDLE_MS = 300_000;

const CREATE = `
  create temporary table covered_deliveries (
    endpoint_uid bigint, stamp uuid, rank integer, created integer, reopened integer, starts text)
    on commit drop;
  create temporary table covered_events (workspace_uid bigint, acceptance uuid, outcome text)
    on commit drop`;

const STARTS = /"startedAt":\d+/g;

const coveredDeliveries = new BulkTable<{ row: DeliveryRow; created: boolean; reopened: boolean }>(
  'covered_deliveries',
  {
    endpoint_uid: ['int8', ({ row }) => row.delivery.endpoint],
    stamp: ['uuid', ({ row }) => row.delivery.stamp],
    rank: ['int4', ({ row }) => row.rank],
    created: ['int4', ({ created }) => Number(created)],
    reopened: ['int4', ({ reopened }) => Number(reopened)],
    starts: ['text', ({ row }) => row.attempts.match(STARTS)?.join() ?? ''],
  },
  'do nothing',
);

const coveredEvents = new BulkTable<Decision>(
  'covered_events',
  {
    workspace_uid: ['int8', (event) => event.workspace],
    acceptance: ['uuid', (event) => event.acceptance],
    outcome: ['text', (event) => event.outcome],
  },
  'do nothing',
);

const COUNT_UNCOVERED = `
  select count(*)::float8 as count from log_deliveries d where not exists (
    select from covered_deliveries c
    where (c.endpoint_uid, c.stamp) = (d.endpoint_uid, d.stamp) and c.created = 1)`;

/** One that was retried by hand stays: a replay could expire it between its two runs. */
const CLEAR_DELIVERIES = `
  create temporary table cleared (workspace_uid bigint, stamp uuid, body_key text collate "C")
    on commit drop;
  with whole as (
    select endpoint_uid, stamp, max(rank) as rank, string_agg(starts, ',') as starts
    from covered_deliveries group by endpoint_uid, stamp
    having max(created) = 1 and max(reopened) = 0),
  gone as (
    delete from log_deliveries d using whole
    where (d.endpoint_uid, d.stamp) = (whole.endpoint_uid, whole.stamp) and d.rank <= whole.rank
      and ${attemptStarts('d.attempts')} <@ ${attemptStarts('whole.starts')}
    returning d.workspace_uid, d.stamp, d.body_key)
  insert into cleared select * from gone`;

const CLEAR_BODIES = `
  delete from log_bodies b using cleared c
  where (b.workspace_uid, b.stamp, b.body_key) = (c.workspace_uid, c.stamp, c.body_key)
    and not exists (
      select from log_deliveries d where d.workspace_uid = b.workspace_uid
        and ${IN_ANY_STATE} and d.stamp = b.stamp and d.body_key = b.body_key offset 0)`;

const CLEAR_EVENTS = `
  with gone as (
    delete from log_events e using covered_events c
    where (e.workspace_uid, e.acceptance, e.outcome) = (c.workspace_uid, c.acceptance, c.outcome)
      and not exists (
        select from log_deliveries d where d.workspace_uid = e.workspace_uid
          and ${IN_ANY_STATE} and d.stamp = e.acceptance offset 0)
    returning e.workspace_uid, e.acceptance)
  delete from log_recipients r using gone
  where (r.workspace_uid, r.acceptance) = (gone.workspace_uid, gone.acceptance)`;

/**
 * Which of the log's rows FACTS could write again in full. It goes row by row, since no period would
 * do: streams that were lost, trimmed or restored from a copy can lack any part of a row's history.
 */
export class Coverage {
  private constructor(private readonly client: ClientBase) {}

  /** It lasts for one transaction: behind a pooler, the next may be in another session. */
  static within<Result>(
    database: Database,
    work: (coverage: Coverage) => Promise<Result>,
  ): Promise<Result> {
    return database.transaction(
      async ({ client }) => {
        await client.query(CREATE);
        return work(new Coverage(client));
      },
      { maxIdleMs: MAX_IDLE_MS },
    );
  }

  /** Facts that come with a bad one cover nothing, so their rows are kept. */
  async add(entries: readonly FactEntry[]): Promise<void> {
    await this.client.query('savepoint batch');
    try {
      const fold = new Fold();
      for (const { fact, time } of entries) if (fact) fold.add(fact, true, time);
      await this.write(fold);
    } catch (error) {
      if (!isBadFact(error)) throw error;
      await this.client.query('rollback to batch');
    }
    await this.client.query('release batch');
  }

  /** Deletes the covered rows. Resolves to the number of deliveries that FACTS does not hold. */
  async clear(): Promise<number> {
    await this.client.query('analyze covered_deliveries, covered_events');
    const { rows } = await this.client.query<{ count: number }>(COUNT_UNCOVERED);
    for (const statement of [CLEAR_DELIVERIES, CLEAR_BODIES, CLEAR_EVENTS]) {
      await this.client.query(statement);
    }
    return rows[0]?.count ?? 0;
  }

  private async write({ packed, deliveries, events }: Fold): Promise<void> {
    const keysOf = (manual: boolean): Set<string> =>
      new Set(
        packed
          .filter((pending) => !pending.manual !== manual)
          .map((pending) => keyOf(pending.delivery)),
      );
    const [created, reopened] = [keysOf(false), keysOf(true)];
    const rows = [...deliveries].map(([key, row]) => ({
      row,
      created: created.has(key),
      reopened: reopened.has(key),
    }));
    await coveredDeliveries.write(this.client, rows);
    await coveredEvents.write(this.client, [...events.values()]);
  }
}
