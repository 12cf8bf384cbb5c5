import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@hookjet/telemetry';
import { BatchLimits } from './batch-limits';
import type { Health } from './health';
import type { Lease } from './lease';
import type { Move, Outbox, Row } from './outbox';
import type { Answer, OutboxRoute } from './outbox-route';
import { Retries } from './retries';
import { STUCK } from './schema';
import { type Settlement, settlementOf, TOO_LARGE, waitingQueueOf } from './settlement';

/**
 * The table is polled. A NOTIFY would make the producers' commits take turns at one lock, fail them
 * once a hung listener had filled its queue, and not come through a pooler.
 */
const POLL_MS = { busy: 25, quiet: 100 };
const QUIET_AFTER_MS = 10_000;
/** Dead rows that a long transaction keeps make a look slow. It may take a fifth of the time. */
const REST_PER_LOOK = 4;
const MAX_REST_MS = 1000;
const STAND_BY_MS = 500;
const AFTER_FAULT_MS = 500;
/** Longer than any sound turn, in which a request may take 30 seconds. */
const STALE_MS = 60_000;

/** Moves rows from the outbox to the API, one batch at a time. */
export class Relay {
  private readonly limits = new BatchLimits();
  private readonly retries: Retries;
  /** Kept through an outage of the database, which may outlast the API's memory for repeats. */
  private unsettled: Settlement | undefined;
  private turnAt = 0;
  private busyAt = -Infinity;

  constructor(
    private readonly outbox: Outbox,
    private readonly lease: Lease,
    private readonly route: OutboxRoute,
    private readonly health: Health,
    private readonly log: Log,
  ) {
    this.retries = new Retries(outbox);
  }

  /** Until `stop`. It rejects only for a setting that has never worked, and that no wait will mend. */
  async run(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      let pauseMs = AFTER_FAULT_MS;
      try {
        pauseMs = await this.turn();
        this.health.recover();
      } catch (error) {
        this.health.report(error);
        // Another relay may be able to reach what this one cannot.
        await this.lease.release();
      }
      if (pauseMs > 0) await sleep(pauseMs, undefined, { signal: stop }).catch(() => undefined);
    }
    await this.lease.release();
  }

  /** Resolves to the pause before the next. */
  private async turn(): Promise<number> {
    await this.settle();
    await this.health.check();
    if (!(await this.lease.hold())) return STAND_BY_MS;

    this.turnAt = performance.now();
    if (this.retries.areDue) await this.publish(await this.retries.next(this.limits.size));
    const lookedAt = performance.now();
    const rows = await this.outbox.newRows(this.limits.size);
    const lookMs = performance.now() - lookedAt;
    if (rows.length > 0) {
      this.busyAt = lookedAt;
      await this.publish(await this.withoutThoseThatMustWait(rows));
    }
    if (rows.length > 0 || this.retries.areDue) return 0;
    const pollMs = lookedAt - this.busyAt < QUIET_AFTER_MS ? POLL_MS.busy : POLL_MS.quiet;
    return Math.max(pollMs, Math.min(lookMs * REST_PER_LOOK, MAX_REST_MS));
  }

  /** A row whose workspace waits joins that queue, out of the way of the other workspaces' rows. */
  private async withoutThoseThatMustWait(rows: readonly Row[]): Promise<Row[]> {
    const queues = rows.map(waitingQueueOf);
    const occupied = await this.outbox.occupied([...new Set(queues.flatMap((each) => each ?? []))]);
    const free: Row[] = [];
    const moves: Move[] = [];
    rows.forEach((row, index) => {
      const queue = queues[index];
      if (queue !== undefined && occupied.has(queue)) moves.push({ row, queue });
      else free.push(row);
    });
    if (moves.length > 0) await this.outbox.move(moves);
    return free;
  }

  private async publish(rows: readonly Row[]): Promise<void> {
    if (rows.length === 0) return;
    // After a freeze, another relay may have sent these too long ago for the API to know them.
    if (performance.now() - this.turnAt > STALE_MS) return;
    const answer = rows[0]?.event === null ? 'bytes' : await this.send(rows);
    if (!Array.isArray(answer) && rows.length > 1) return this.limits.halve(answer, rows);
    this.unsettled = settlementOf(rows, Array.isArray(answer) ? answer : [TOO_LARGE]);
    await this.settle();
  }

  private send(rows: readonly Row[]): Promise<Answer> {
    return this.route.send(rows).catch((error: unknown) => {
      this.health.refusesRows = true;
      throw error;
    });
  }

  private async settle(): Promise<void> {
    if (!this.unsettled) return;
    const { done, moves } = this.unsettled;
    if (done.length > 0) await this.outbox.remove(done);
    if (moves.length > 0) await this.outbox.move(moves);
    this.unsettled = undefined;

    const stuck = moves.filter(({ row, queue }) => queue === STUCK && row.queue !== STUCK);
    const [first] = stuck;
    if (!first) return;
    const fields = { rows: stuck.length, key: first.row.key, cause: first.cause };
    this.log.error(fields, 'Rows are stuck in the outbox; the others go on');
  }
}
