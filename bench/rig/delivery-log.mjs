import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import records from '../../dist/libs/records/src/index.js';
import { now } from './traffic.mjs';

const OWN_CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const COUNT_CHANGES = 'dist/libs/delivery-log/src/writing/count-changes.js';
const STALL_MS = 45_000;
const TABLES =
  'log_contents, log_bodies, log_events, log_deliveries, log_count_changes, log_counts';

const successes = (test) => `select coalesce(sum(succeeded), 0)::int as found from (
  select workspace_uid, succeeded from log_counts where endpoint_uid = 0 and width = 3600000
  union all select workspace_uid, succeeded from log_count_changes) as counts where ${test}`;

/** A view of the log's tables, which Hookjet and the baseline have in common. */
export class DeliveryLog {
  /** `checkout` has the build that made the tables, since another may have other rollups. */
  static async open(databaseUrl, checkout = OWN_CHECKOUT) {
    const log = new DeliveryLog();
    log.changes = createRequire(import.meta.url)(resolve(checkout, COUNT_CHANGES));
    // The tables have no statistics yet, and a count must not read rows that are not its own.
    log.client = new pg.Client({ connectionString: databaseUrl, options: '-c enable_seqscan=off' });
    // Postgres goes when `hookjet up` crashes. The next query fails, which is report enough.
    log.client.on('error', () => {});
    await log.client.connect();
    return log;
  }

  /** The time at which the log first had `count` deliveries in these states, made since `since`. */
  waitFor({ workspaces, since, count, states = ['succeeded'] }) {
    const sql = `select count(*)::int as found from log_deliveries
      where workspace_uid = any($1) and state = any($2) and stamp >= $3`;
    return this.#reach(count, sql, [workspaces, states, records.firstStampAt(since)]);
  }

  /**
   * Notes the successes that these workspaces have. The result waits for `count` more, and gives the
   * time. It asks the rollups, which cost the same however long a run is. The changes that are still
   * to be added to them are work of this run, so it adds them on the clock.
   */
  async watchSuccesses(workspaces) {
    const sql = successes('workspace_uid = any($1)');
    const [{ found: before }] = (await this.client.query(sql, [workspaces])).rows;
    return async (count) => {
      await this.#reach(before + count, sql, [workspaces]);
      await this.addChanges();
      return now();
    };
  }

  /** Brings the rollups up to date, as the worker would within seconds. */
  async addChanges() {
    while (await this.changes.addCountChanges(this.client));
  }

  /** The time at which the rollups first had `count` successes. They outlive the rows. */
  waitForCounted(count) {
    return this.#reach(count, successes('true'));
  }

  async #reach(count, sql, values) {
    for (let best = -1, bestAt; ;) {
      const askedAt = now();
      const [{ found }] = (await this.client.query(sql, values)).rows;
      if (found >= count) return askedAt;
      if (found > best) [best, bestAt] = [found, askedAt];
      if (askedAt - bestAt > STALL_MS)
        throw new Error(`${count - found} of ${count} deliveries never reached the log`);
      // Counting takes CPU from the writer, so it gets at most a fifth of one core.
      await sleep(Math.max(20, 4 * (now() - askedAt)));
    }
  }

  async uidsByWorkspace() {
    const { rows } = await this.client.query('select id, uid from workspaces');
    return new Map(rows.map(({ id, uid }) => [id, uid]));
  }

  /** Of the tables and their indexes. */
  async bytes() {
    const { rows } = await this.client.query(`select sum(pg_total_relation_size(oid)) as total
      from pg_class where relkind = 'r' and relname like 'log\\_%'`);
    return Number(rows[0].total);
  }

  /** With the catalog, but without the write-ahead log, which has a fixed limit. */
  async databaseBytes() {
    const { rows } = await this.client.query('select pg_database_size(current_database()) as size');
    return Number(rows[0].size);
  }

  /** Every run starts alike, and leaves no vacuum to fall into another system's turn. */
  async empty() {
    await this.client.query(`truncate ${TABLES}`);
  }

  /** What autovacuum would do within a minute or so. */
  async analyze() {
    await this.client.query(`analyze ${TABLES}`);
  }

  close() {
    return this.client.end();
  }
}
