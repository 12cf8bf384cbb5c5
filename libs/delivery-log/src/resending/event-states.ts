import type { Delivery } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { LogPool } from '../tables/log-pool';

/** Null if there is no other delivery, or each has ended without success. */
export type BestState = 'succeeded' | 'unfinished' | null;

/** The `BestState` among the other deliveries of the row's event to the row's endpoint. */
export const bestOfOthers = (row: string): string => `(
  select min(case when state = 'succeeded' then 'succeeded' else 'unfinished' end) from (
    (select state from log_deliveries
    where endpoint_uid = ${row}.endpoint_uid and stamp = ${row}.redelivery_of offset 0)
    union all
    (select state from log_deliveries
    where workspace_uid = ${row}.workspace_uid and event_id = ${row}.event_id
      and redelivery_of = coalesce(${row}.redelivery_of, ${row}.stamp)
      and endpoint_uid + 0 = ${row}.endpoint_uid and stamp <> ${row}.stamp offset 0)) as others
  where state not in ('dead', 'cancelled'))`;

const BESIDES = `
  select ${bestOfOthers('d')} as best from log_deliveries d
  where workspace_uid = $1 and endpoint_uid = $2 and stamp = $3`;

/** How far an event has come with an endpoint, over its first delivery and its redeliveries. */
@Injectable()
export class EventStates {
  constructor(private readonly logPool: LogPool) {}

  async besides({ workspace, endpoint, stamp }: Delivery): Promise<BestState> {
    const values = [workspace, endpoint, stamp];
    const { rows } = await this.logPool.query<{ best: BestState }>(workspace, BESIDES, values);
    return rows[0]?.best ?? null;
  }
}
