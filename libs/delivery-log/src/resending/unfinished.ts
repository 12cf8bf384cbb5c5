import { type DeliveryKey, type EndpointUid, firstStampAt, type Stamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { sqlList, UNFINISHED_STATES } from '../tables/columns';
import { holdOffProjector } from '../tables/projector-lock';
import { type BodyColumns, bodyOf, STORED_BODY } from '../tables/stored-body';
import type { DeliveryColumns } from '../tables/stored-delivery';

const GIVE_UP_BATCH = 5000;
const BATCH = 500;
const BATCH_BYTES = 4 * 1024 * 1024;

export interface UnfinishedRow extends DeliveryColumns {
  rank: number;
  attempts_asked: number | null;
  body: Buffer;
}

const WITH_BODIES = `
  select * from (
    select d.*, stored.*, sum(bytes) over (order by stamp) - bytes as bytes_before
    from log_deliveries d, ${STORED_BODY}
    where endpoint_uid = $1 and state in ${sqlList(UNFINISHED_STATES)} and stamp = any($2)
    order by stamp limit ${BATCH}) as unfinished
  where bytes_before < ${BATCH_BYTES} order by stamp`;

const UNFINISHED = `state in ${sqlList(UNFINISHED_STATES)}`;

/** Nearly always there is none, and an update would lock every old segment against retention. */
const ANY_LOST = `select from log_deliveries where ${UNFINISHED} and stamp < $1 limit 1`;

/** The rank stays as it is, so that any later news of the delivery wins. */
const GIVE_UP = `
  update log_deliveries set state = 'dead', dead_reason = 'lost', next_attempt_at = null,
    ended_at = $2
  where ${UNFINISHED} and (endpoint_uid, stamp) in (
    select endpoint_uid, stamp from log_deliveries
    where ${UNFINISHED} and stamp < $1 limit ${GIVE_UP_BATCH})`;

/** Delivery forgot these pauses with the streams, and so will never announce their end. */
const CLOSE_LOSS = `
  with forgotten as (delete from log_pauses where changed_at < $1)
  update log_losses set lost_before = $1`;

/** Calls that come before the last one's attempt is logged still get a number each. */
const TAKE_NUMBER = `
  update log_deliveries set attempts_asked = greatest(attempts_asked, attempt_count) + 1
  where endpoint_uid = $1 and stamp = $2 returning attempts_asked`;

/** The log as a second copy of the work that is not finished. */
@Injectable()
export class UnfinishedDeliveries {
  constructor(private readonly database: Database) {}

  /** One batch of these, oldest first. */
  async withBodies(endpoint: EndpointUid, stamps: readonly Stamp[]): Promise<UnfinishedRow[]> {
    type Row = Omit<UnfinishedRow, 'body'> & BodyColumns;
    const { rows } = await this.database.pool.query<Row>(WITH_BODIES, [endpoint, stamps]);
    return rows.map((row) => ({ ...row, body: bodyOf(row) }));
  }

  /**
   * Gives up one batch of those that are older than the streams, and resolves to its size. Once none
   * is left, it does nothing until the streams are made anew.
   */
  async giveUpLost(streamsCreatedAt: number): Promise<number> {
    const { pool } = this.database;
    const due = await pool.query('select from log_losses where lost_before < $1', [
      streamsCreatedAt,
    ]);
    if (!due.rowCount) return 0;
    const { rowCount } = await this.database.transaction(async ({ client }) => {
      await holdOffProjector(client);
      const before = firstStampAt(streamsCreatedAt);
      const found = await client.query(ANY_LOST, [before]);
      return found.rowCount ? client.query(GIVE_UP, [before, Date.now()]) : found;
    });
    if (!rowCount) await pool.query(CLOSE_LOSS, [streamsCreatedAt]);
    return rowCount ?? 0;
  }

  /**
   * Numbers a manual retry. The row stays locked until `send` is done, so that retries go in the
   * order of their numbers. Undefined if the delivery has left the log.
   */
  withNextAttempt<Result>(
    { endpoint, stamp }: DeliveryKey,
    send: (attempt: number) => Promise<Result>,
  ): Promise<Result | undefined> {
    return this.database.transaction(async ({ client }) => {
      const { rows } = await client.query<{ attempts_asked: number }>(TAKE_NUMBER, [
        endpoint,
        stamp,
      ]);
      return rows[0] && send(rows[0].attempts_asked);
    });
  }
}
