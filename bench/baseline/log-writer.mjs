import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import rows from '../../dist/libs/delivery-log/src/tables/delivery-row.js';
import segments from '../../dist/libs/delivery-log/src/tables/segments.js';
import tables from '../../dist/libs/delivery-log/src/tables/tables.js';
import changes from '../../dist/libs/delivery-log/src/writing/count-changes.js';
import records from '../../dist/libs/records/src/index.js';

/** It gathers rows for as long as Hookjet's worker does. */
const GATHER = { ms: 50, whileRowsEachTime: 50, times: 10 };
const SEGMENT_MS = 86_400_000;

const isOnlyWrite = ({ state, attemptCount }) => state === 'succeeded' && attemptCount === 1;

/**
 * Writes Hookjet's own tables with Hookjet's own bulk statements, so that the log costs both the
 * same. What it holds between flushes is lost in a crash, which favours the baseline.
 */
export class LogWriter {
  #events = [];
  #bodies = [];
  #deliveries = new Map();

  /** One copy `counts`: it keeps the rollups up to date. */
  async start(databaseUrl, counts) {
    const client = new pg.Client(databaseUrl);
    await client.connect();
    // A failed write is an unhandled rejection, which ends the process and so fails the run.
    void this.#keepFlushing(client);
    const pool = new pg.Pool({ connectionString: databaseUrl, max: 1 });
    if (counts) setInterval(() => changes.addCountChanges(pool), changes.ADD_CHANGES_EVERY_MS);
  }

  accepted(decision, deliveries, body) {
    this.#events.push(decision);
    if (deliveries.length > 0)
      this.#bodies.push({ delivery: deliveries[0], body: Buffer.from(body) });
  }

  /** A delivery's row is first written with its attempt, so most are written only once. */
  attempted(update) {
    const row = rows.rowOfUpdate(update);
    const key = `${row.delivery.stamp}${row.delivery.endpoint}`;
    const old = this.#deliveries.get(key);
    if (old) rows.absorb(old, row);
    else this.#deliveries.set(key, row);
  }

  get #rows() {
    return this.#events.length + this.#deliveries.size;
  }

  async #keepFlushing(client) {
    for (;;) {
      for (let left = GATHER.times, before = -Infinity; left > 0; left--) {
        if (this.#rows - before < GATHER.whileRowsEachTime) break;
        before = this.#rows;
        await sleep(GATHER.ms);
      }
      if (this.#rows === 0) continue;
      const [events, bodies] = [this.#events.splice(0), this.#bodies.splice(0)];
      const deliveries = [...this.#deliveries.values()];
      this.#deliveries.clear();
      // Two copies can write the same retried deliveries, and would deadlock if they did not take turns.
      await client.query('begin; select pg_advisory_xact_lock(1)');
      const stamps = [
        ...events.map((it) => it.acceptance),
        ...deliveries.map((it) => it.delivery.stamp),
      ];
      await segments.holdSegments(client, stamps.map(records.timeOf), async () => SEGMENT_MS);
      await tables.eventsTable.write(client, events, true);
      await tables.bodiesTable.write(client, bodies, true);
      await rows.deliveriesTable.write(client, deliveries.filter(isOnlyWrite), true);
      await rows.deliveriesTable.write(
        client,
        deliveries.filter((row) => !isOnlyWrite(row)),
      );
      await client.query('commit');
    }
  }
}
