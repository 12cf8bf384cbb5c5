import { Injectable } from '@nestjs/common';
import { Broker } from '@hookjet/broker';
import { firstStampAt } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Chore } from './chore';
import { sqlList, UNFINISHED_STATES } from './vocabulary';

const IDLE_MS = 2000;
const BATCH = 5000;

const UNFINISHED = `state in ${sqlList(UNFINISHED_STATES)}`;

/** The rank stays as it is, so that any later news of the delivery wins. */
const GIVE_UP = `
  update log_deliveries set state = 'dead', dead_reason = 'lost', next_attempt_at = null,
    ended_at = $2
  where ${UNFINISHED} and ctid = any(array(
    select ctid from log_deliveries where ${UNFINISHED} and stamp < $1 limit ${BATCH}))`;

/** Delivery forgot these pauses with the streams, and so will never announce their end. */
const FINISH = `
  with forgotten as (delete from log_pauses where changed_at < $1)
  update log_cursor set lost_before = $1`;

/**
 * An unfinished delivery that is older than the streams was lost with the streams before them, and
 * is given up so that it can be recovered. This is done once for each loss, since a manual retry
 * makes an old delivery unfinished again.
 */
@Injectable()
export class LostDeliveries extends Chore {
  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    log: Log,
  ) {
    super('The search for lost deliveries', log);
  }

  protected async step(): Promise<number> {
    const { pool } = this.database;
    const since = this.broker.streamsCreatedAt;
    const due = await pool.query('select from log_cursor where lost_before < $1', [since]);
    if (!due.rowCount) return IDLE_MS;

    const { rowCount: deliveries } = await pool.query(GIVE_UP, [firstStampAt(since), Date.now()]);
    if (deliveries) {
      this.log.error({ deliveries }, 'Deliveries that NATS lost are now dead: recover them');
    } else {
      await pool.query(FINISH, [since]);
    }
    return 0;
  }
}
