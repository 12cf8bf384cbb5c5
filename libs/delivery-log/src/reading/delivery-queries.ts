import {
  type Delivery,
  deliveryId,
  type DeliveryState,
  type EndpointUid,
  firstStampAt,
  parseDeliveryId,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import type { QueryConfig } from 'pg';
import { IN_ANY_STATE } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import {
  type DeliveryColumns,
  lastOutcome,
  type StoredDelivery,
  storedDeliveryOf,
} from '../tables/stored-delivery';
import { countQuery, type DeliverySearch, listQuery } from './delivery-search';

export interface LatestDelivery {
  id: string;
  event_type: string;
  state: DeliveryState;
  response_status: number | null;
  error_code: string | null;
  created_at: string;
}

const LATEST = `
  select d.* from unnest($1::int8[]) as owner (uid), lateral (
    select * from log_deliveries where endpoint_uid = owner.uid order by stamp desc limit 1) d`;

/** Turning an endpoint off and on again ends its pause. */
const PAUSED = `
  select e.uid from log_pauses p join endpoints e on e.uid = p.endpoint_uid
  where p.endpoint_uid = any($1) and p.change = 'paused'
    and e.status = 'active' and e.enabled_revision <= p.revision`;

const BODY =
  'select body from log_bodies where workspace_uid = $1 and stamp = $2 and body_key = $3';

const counts = (test: string): string => `
  select bucket.number::int - 1 as index, tally.*
  from unnest($2::uuid[], $3::uuid[]) with ordinality as bucket (first, next, number), lateral (
    select state, count(*)::float8 as count from log_deliveries
    where workspace_uid = $1 and ${test} and stamp >= bucket.first and stamp < bucket.next
    group by state) tally`;

export interface StateCount {
  /** Of the period that it counts. */
  readonly index: number;
  readonly state: DeliveryState;
  readonly count: number;
}

/** Reads deliveries. Who may see them is for its callers to settle. */
@Injectable()
export class DeliveryQueries {
  constructor(private readonly pool: LogPool) {}

  list(search: DeliverySearch, limit: number, skip = 0): Promise<StoredDelivery[]> {
    return this.read(search.workspace, listQuery(search, limit, skip));
  }

  async count(search: DeliverySearch): Promise<number> {
    const { rows } = await this.pool.query<{ count: number }>(search.workspace, countQuery(search));
    return rows[0]?.count ?? 0;
  }

  /** Of the deliveries made in each period, to these endpoints or else to all. */
  async countByState(
    workspace: WorkspaceUid,
    periods: readonly (readonly [since: number, until: number])[],
    endpoints?: readonly EndpointUid[],
  ): Promise<StateCount[]> {
    const text = counts(endpoints ? 'endpoint_uid = any($4)' : IN_ANY_STATE);
    const { rows } = await this.pool.query<StateCount>(workspace, text, [
      workspace,
      periods.map(([since]) => firstStampAt(since)),
      periods.map(([, until]) => firstStampAt(until)),
      ...(endpoints ? [endpoints] : []),
    ]);
    return rows;
  }

  async find(workspace: WorkspaceUid, id: string): Promise<StoredDelivery | undefined> {
    const key = parseDeliveryId(id);
    if (!key) return undefined;
    const [test, ...values] =
      'stamp' in key
        ? (['endpoint_uid = $2 and stamp = $3', key.endpoint, key.stamp] as const)
        : (['alias = $2', key.alias] as const);
    const text = `select * from log_deliveries where workspace_uid = $1 and ${test}`;
    return (await this.read(workspace, { text, values: [workspace, ...values] }))[0];
  }

  /** Undefined in the moment when a delivery's result has been logged ahead of its pack. */
  async body({ workspace, stamp, bodyKey }: Delivery): Promise<Buffer | undefined> {
    const values = [workspace, stamp, bodyKey];
    return (await this.pool.query<{ body: Buffer }>(workspace, BODY, values)).rows[0]?.body;
  }

  async latestDeliveries(
    workspace: WorkspaceUid,
    endpoints: readonly EndpointUid[],
  ): Promise<Map<EndpointUid, LatestDelivery>> {
    const latest = new Map<EndpointUid, LatestDelivery>();
    for (const stored of await this.read(workspace, { text: LATEST, values: [endpoints] })) {
      const { delivery, state } = stored;
      const outcome = lastOutcome(stored);
      latest.set(delivery.endpoint, {
        id: deliveryId(delivery),
        event_type: delivery.eventType,
        state,
        response_status: outcome?.responseStatus ?? null,
        error_code: outcome?.errorCode ?? null,
        created_at: isoTime(timeOf(delivery.stamp)),
      });
    }
    return latest;
  }

  async pausedEndpoints(
    workspace: WorkspaceUid,
    endpoints: readonly EndpointUid[],
  ): Promise<Set<EndpointUid>> {
    const { rows } = await this.pool.query<{ uid: string }>(workspace, PAUSED, [endpoints]);
    return new Set(rows.map((row) => Number(row.uid) as EndpointUid));
  }

  private async read(workspace: WorkspaceUid, query: QueryConfig): Promise<StoredDelivery[]> {
    return (await this.pool.query<DeliveryColumns>(workspace, query)).rows.map(storedDeliveryOf);
  }
}
