import type { DeliveryKey } from '@hookjet/records';
import type { QueryConfig } from 'pg';
import { toStamp } from '../tables/columns';
import {
  type DeliveryColumns,
  type StoredDelivery,
  storedDeliveryOf,
} from '../tables/stored-delivery';
import { NEWEST_FIRST } from './delivery-ranges';

/** A delivery, with what the log's other rows say of it. */
export interface LoggedDelivery extends StoredDelivery {
  /** Its event's. */
  readonly reference?: string;
  /** Of one that is dead or cancelled: the delivery that got its event there after all. */
  readonly madeGoodBy?: DeliveryKey;
}

export interface LoggedColumns extends DeliveryColumns {
  reference: string | null;
  good_stamp: string | null;
  good_alias: string | null;
}

const CREATED_AT = `('x' || left(replace(d.stamp::text, '-', ''), 12))::bit(48)::int8`;

/**
 * Another delivery of the event to the endpoint, which succeeded after `d` was made. That may be the
 * first, if `d` is a redelivery. The offsets and the sum keep Postgres to the indexes that lead
 * straight to these few rows.
 */
const MADE_GOOD = `
  select stamp, alias from (
    (select stamp, alias, state, ended_at from log_deliveries
      where workspace_uid = d.workspace_uid and event_id = d.event_id
        and redelivery_of = coalesce(d.redelivery_of, d.stamp) and endpoint_uid + 0 = d.endpoint_uid offset 0)
    union all
    (select stamp, alias, state, ended_at from log_deliveries
      where endpoint_uid = d.endpoint_uid and stamp = d.redelivery_of offset 0)) as other
  where d.state in ('dead', 'cancelled') and state = 'succeeded'
    and (stamp > d.stamp or ended_at > ${CREATED_AT})
  order by stamp limit 1`;

/** Adds the other columns of `LoggedColumns` to a query for a few deliveries. */
export function withContext({ text, values }: QueryConfig): QueryConfig {
  const reference = `
    select reference from log_events
    where workspace_uid = d.workspace_uid and acceptance = coalesce(d.redelivery_of, d.stamp)`;
  return {
    text: `
      select d.*, (${reference}), good.stamp as good_stamp, good.alias as good_alias
      from (${text}) d left join lateral (${MADE_GOOD}) good on true ${NEWEST_FIRST}`,
    values,
  };
}

export function loggedDeliveryOf(row: LoggedColumns): LoggedDelivery {
  const stored = storedDeliveryOf(row);
  const { endpoint } = stored.delivery;
  const alias = row.good_alias === null ? undefined : Number(row.good_alias);
  return {
    ...stored,
    reference: row.reference ?? undefined,
    madeGoodBy: row.good_stamp ? { stamp: toStamp(row.good_stamp), endpoint, alias } : undefined,
  };
}
