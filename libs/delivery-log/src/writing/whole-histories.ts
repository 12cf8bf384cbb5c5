import { firstStampAt, isStamp } from '@hookjet/records';
import type { Database } from '@hookjet/storage';
import type { ClientBase } from 'pg';
import { BulkTable } from '../tables/bulk-table';
import { absorb, type DeliveryRow } from '../tables/delivery-row';
import { type Fold, keyOf } from './fold';

/** Its user waits for NATS, and for other transactions, between its statements. */
const MAX_IDLE_MS = 300_000;
const FETCH_ROWS = 2000;

/** All that FACTS says of one delivery. */
export interface History {
  /** It is `created` if the pack that made the delivery is among its facts. */
  readonly row: DeliveryRow;
  /** The projector had written one of its facts, and so has counted it. */
  readonly isCounted: boolean;
}

const CREATE = `
  create temporary table history_parts (number bigserial, stamp uuid, endpoint_uid bigint, part text)
  on commit drop`;

const partsTable = new BulkTable<History>(
  'history_parts',
  {
    stamp: ['uuid', ({ row }) => row.delivery.stamp],
    endpoint_uid: ['int8', ({ row }) => row.delivery.endpoint],
    part: ['text', (part) => JSON.stringify(part)],
  },
  { key: ['number'] },
);

const IN_ORDER = 'select part from history_parts order by stamp, endpoint_uid, number';

const COUNT_OTHERS = `
  select count(*)::float8 from log_deliveries d
  where workspace_uid % $2 = $1 and stamp < $3 and not exists (
    select from history_parts p where (p.stamp, p.endpoint_uid) = (d.stamp, d.endpoint_uid))`;

/** Brings together each delivery's facts, which can lie weeks apart, by sorting them in Postgres. */
export class WholeHistories {
  private constructor(private readonly client: ClientBase) {}

  /** They last for one transaction: behind a pooler, the next may be in another session. */
  static within<Result>(
    database: Database,
    work: (histories: WholeHistories) => Promise<Result>,
  ): Promise<Result> {
    return database.transaction(
      async ({ client }) => {
        await client.query(CREATE);
        return work(new WholeHistories(client));
      },
      { maxIdleMs: MAX_IDLE_MS },
    );
  }

  add(fold: Fold, isCounted: boolean): Promise<void> {
    const made = new Set(fold.packed.filter((it) => !it.manual).map((it) => keyOf(it.delivery)));
    const parts = [...fold.deliveries]
      .filter(
        ([, { delivery }]) => isStamp(delivery.stamp) && Number.isSafeInteger(delivery.endpoint),
      )
      .map(([key, row]) => ({
        row: { ...row, created: made.has(key) },
        isCounted,
      }));
    return partsTable.write(this.client, parts, true);
  }

  /** Oldest first, in batches. */
  async *all(): AsyncGenerator<History[]> {
    const { client } = this;
    await client.query(`declare parts cursor for ${IN_ORDER}`);
    let last: History | undefined;
    for (;;) {
      const { rows } = await client.query<{ part: string }>(`fetch ${FETCH_ROWS} from parts`);
      if (rows.length === 0) break;
      const whole: History[] = [];
      for (const part of rows.map((row) => JSON.parse(row.part) as History)) {
        if (last && keyOf(last.row.delivery) === keyOf(part.row.delivery)) {
          absorb(last.row, part.row);
          last = { ...last, row: { ...last.row, created: last.row.created || part.row.created } };
        } else {
          if (last) whole.push(last);
          last = part;
        }
      }
      yield whole;
    }
    if (last) yield [last];
    await client.query('close parts');
  }

  /** Of a partition's deliveries in the log that were made before a time, those that have none. */
  async countOthers(
    { partition, of }: { partition: number; of: number },
    before: number,
  ): Promise<number> {
    await this.client.query('analyze history_parts');
    const values = [partition, of, firstStampAt(before)];
    return (await this.client.query<{ count: number }>(COUNT_OTHERS, values)).rows[0]?.count ?? 0;
  }
}
