import {
  type Delivery,
  deliveryId,
  type DeliveryState,
  type EndpointUid,
  parseDeliveryId,
  SHARED,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import type { QueryConfig } from 'pg';
import { LogPool } from '../tables/log-pool';
import { type BodyColumns, bodyOf, STORED_BODY } from '../tables/stored-body';
import {
  type DeliveryColumns,
  lastOutcome,
  type StoredDelivery,
  storedDeliveryOf,
} from '../tables/stored-delivery';
import { Conditions } from './conditions';
import { pageQuery } from './delivery-ranges';
import { type DeliverySearch, matchesOf, MESSAGE_ID } from './delivery-search';
import {
  type LoggedColumns,
  type LoggedDelivery,
  loggedDeliveryOf,
  withContext,
} from './logged-delivery';

export interface LatestDelivery {
  id: string;
  event_type: string;
  state: DeliveryState;
  response_status: number | null;
  error_code: string | null;
  error_detail: string | null;
  created_at: string;
}

const latestWhere = (test: string): string => `
  select d.* from unnest($1::int8[]) as owner (uid), lateral (
    select * from log_deliveries where endpoint_uid = owner.uid and ${test}
    order by stamp desc limit 1) d`;

/** Turning an endpoint off and on again ends its pause. */
const PAUSED = `
  select e.uid from log_pauses p join endpoints e on e.uid = p.endpoint_uid
  where p.endpoint_uid = any($1) and p.change = 'paused'
    and e.status = 'active' and e.enabled_revision <= p.revision`;

const BODY = `
  select stored.* from log_deliveries d, ${STORED_BODY} where d.endpoint_uid = $1 and d.stamp = $2`;

/** Reads deliveries. Who may see them is for its callers to settle. */
@Injectable()
export class DeliveryQueries {
  constructor(private readonly pool: LogPool) {}

  async list(search: DeliverySearch, limit: number, skip = 0): Promise<LoggedDelivery[]> {
    const matches = await matchesOf(this.pool, search);
    return matches.length > 0 ? this.read(search.workspace, pageQuery(matches, limit, skip)) : [];
  }

  async find(workspace: WorkspaceUid, id: string): Promise<LoggedDelivery | undefined> {
    const key = parseDeliveryId(id);
    if (!key) return undefined;
    const [test, ...values] =
      'stamp' in key
        ? (['endpoint_uid = $2 and stamp = $3', key.endpoint, key.stamp] as const)
        : (['alias = $2', key.alias] as const);
    const text = `select * from log_deliveries where workspace_uid = $1 and ${test}`;
    return (await this.read(workspace, { text, values: [workspace, ...values] }))[0];
  }

  /** Those of any workspace that have one of these as their id, or as their id on the wire. */
  async listNamed(names: readonly string[], limit: number): Promise<StoredDelivery[]> {
    const where = new Conditions();
    const tests = names.flatMap((name) => {
      const key = parseDeliveryId(name);
      const onWire = MESSAGE_ID.test(name) ? [`message_id = ${where.bind(name)}`] : [];
      if (!key) return onWire;
      return 'stamp' in key
        ? [
            ...onWire,
            `endpoint_uid = ${where.bind(key.endpoint)} and stamp = ${where.bind(key.stamp)}`,
          ]
        : [`alias = ${where.bind(key.alias)}`];
    });
    if (tests.length === 0) return [];
    const each = tests.map((test) => `select * from log_deliveries where ${test}`);
    const text = `${each.join(' union all ')} order by stamp desc limit ${limit}`;
    return (await this.pool.query<DeliveryColumns>(SHARED, text, where.values)).rows.map(
      storedDeliveryOf,
    );
  }

  /** Undefined once it is erased, and in the moment when a result has been logged ahead of its pack. */
  async body({ workspace, endpoint, stamp }: Delivery): Promise<Buffer | undefined> {
    const { rows } = await this.pool.query<BodyColumns>(workspace, BODY, [endpoint, stamp]);
    return rows[0] && bodyOf(rows[0]);
  }

  async latestDeliveries(
    workspace: WorkspaceUid,
    endpoints: readonly EndpointUid[],
    only?: 'failed',
  ): Promise<Map<EndpointUid, LatestDelivery>> {
    const latest = new Map<EndpointUid, LatestDelivery>();
    if (endpoints.length === 0) return latest;
    const query = latestWhere(only ? `state = '${only}'` : 'true');
    const { rows } = await this.pool.query<DeliveryColumns>(workspace, query, [endpoints]);
    for (const stored of rows.map(storedDeliveryOf)) {
      const { delivery, state } = stored;
      const outcome = lastOutcome(stored);
      latest.set(delivery.endpoint, {
        id: deliveryId(delivery),
        event_type: delivery.eventType,
        state,
        response_status: outcome?.responseStatus ?? null,
        error_code: outcome?.errorCode ?? null,
        error_detail: outcome?.errorDetail ?? null,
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

  private async read(workspace: WorkspaceUid, query: QueryConfig): Promise<LoggedDelivery[]> {
    const { rows } = await this.pool.query<LoggedColumns>(workspace, withContext(query));
    return rows.map(loggedDeliveryOf);
  }
}
