import type { Decision } from '@hookjet/records';
import type { DeliveryRow } from '../tables/delivery-row';
import type { Fold } from './fold';

/** Fewer new deliveries than this in a batch is a load at which writing twice costs nothing. */
const BUSY_DELIVERIES = 100;
const MAX_WAIT_MS = 5000;
/** Without their bodies, which are written at once, these take about 25 MB. */
const MAX_ROWS = 50_000;

interface Generation<Position> {
  readonly rows: [key: string, row: DeliveryRow][];
  readonly events: Decision[];
  /** The place in FACTS just before the batch that they came in. */
  readonly before: Position;
  readonly bufferedAt: number;
}

const isNew = ([, row]: [string, DeliveryRow]): boolean =>
  row.rank === 0 && row.state === 'pending';

/**
 * Under load, keeps new deliveries in memory until their first attempt is known, so that each is
 * one insert instead of an insert and an update. The stored cursor stays behind what is buffered.
 */
export class WriteBuffer<Position> {
  readonly rows = new Map<string, DeliveryRow>();
  private generations: Generation<Position>[] = [];

  /** Where to read from after a crash, given that reading has come to `current`. */
  resumeFrom(current: Position): Position {
    const [oldest] = this.generations;
    return oldest ? oldest.before : current;
  }

  /** Events wait with their deliveries, or they would seem to have had none. */
  takeFrom(fold: Fold, before: Position, now: number): void {
    const rows = [...fold.deliveries].filter(isNew);
    if (rows.length < BUSY_DELIVERIES) return;
    for (const [key, row] of rows) {
      fold.deliveries.delete(key);
      this.rows.set(key, row);
    }
    this.generations.push({ rows, events: [...fold.events.values()], before, bufferedAt: now });
    fold.events.clear();
  }

  /** With `now` at infinity, everything. */
  releaseInto(fold: Fold, now: number): void {
    this.generations = this.generations.filter(({ rows, events, bufferedAt }) => {
      const mayStay = now - bufferedAt < MAX_WAIT_MS && this.rows.size <= MAX_ROWS;
      if (mayStay && rows.some(isNew)) return true;
      for (const event of events) fold.addEvent(event);
      for (const [key, row] of rows) {
        this.rows.delete(key);
        fold.deliveries.set(key, row);
      }
      return false;
    });
  }
}
