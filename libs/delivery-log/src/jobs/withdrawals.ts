import { Broker } from '@hookjet/broker';
import type { DeliveryKey, EndpointUid, Stamp, WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { Conditions } from '../reading/conditions';
import { toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { withRedeliveries } from '../tables/named-rows';
import { holdOffProjector } from '../tables/projector-lock';
import { withdrawRows } from '../tables/withdraw-rows';
import type { Job } from './jobs';

/** A withdrawn event that an endpoint had been sent. */
export interface Receipt {
  readonly workspaceId: string;
  readonly endpointId: string;
  readonly acceptance: Stamp;
  readonly eventId: string;
  readonly eventType: string;
  readonly delivery: DeliveryKey;
}

export interface ReceiptFilter {
  /** False for those whose every attempt failed. */
  readonly succeeded: boolean;
  readonly after?: readonly [acceptance: Stamp, endpoint: EndpointUid];
}

type ReceiptRow = Omit<Receipt, 'delivery'> &
  Pick<DeliveryKey, 'stamp' | 'endpoint'> & { alias: number | null };

const REMEMBER = `
  insert into withdrawn_events (workspace_uid, acceptance, job_id, withdrawn_at)
  select $1, unnest($2::uuid[]), $3, $4 on conflict do nothing`;

const COUNT = `
  select count(*) filter (where succeeded)::int as received,
    count(*) filter (where not succeeded)::int as attempted
  from withdrawal_receipts where job_id = $1`;

/** The events that have been taken back, and who had been sent them. */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly database: Database,
    private readonly pool: LogPool,
    private readonly broker: Broker,
  ) {}

  /**
   * The log's writer does the same to whatever it learns of them later. It waits meanwhile, so give
   * this some hundreds at a time.
   */
  withdraw(workspace: WorkspaceUid, acceptances: readonly Stamp[], job: Job): Promise<void> {
    return this.database.transaction(async ({ client }) => {
      await holdOffProjector(client, this.broker.partitionOf(workspace));
      await client.query(REMEMBER, [workspace, acceptances, job.id, Date.now()]);
      await withdrawRows(client, await withRedeliveries(client, workspace, acceptances));
    });
  }

  async countReceipts({ id, owner }: Job): Promise<Record<'received' | 'attempted', number>> {
    type Row = Record<'received' | 'attempted', number>;
    return (await this.pool.query<Row>(owner, COUNT, [id])).rows[0] as Row;
  }

  /** Oldest event first. */
  async receipts(job: Job, { succeeded, after }: ReceiptFilter, limit: number): Promise<Receipt[]> {
    const where = new Conditions().add('job_id =', job.id).add('succeeded =', succeeded);
    if (after)
      where.addSql(
        `(acceptance, endpoint_uid) > (${after.map((each) => where.bind(each)).join()})`,
      );
    const text = `
      select w.id as "workspaceId", e.id as "endpointId", acceptance, event_id as "eventId",
        event_type as "eventType", stamp, endpoint_uid::float8 as endpoint, alias::float8
      from withdrawal_receipts r join endpoints e on e.uid = endpoint_uid
        join workspaces w on w.uid = r.workspace_uid
      where ${where.sql} order by acceptance, endpoint_uid limit ${limit}`;
    const { rows } = await this.pool.query<ReceiptRow>(job.owner, text, where.values);
    return rows.map(({ stamp, endpoint, alias, ...row }) => ({
      ...row,
      acceptance: toStamp(row.acceptance),
      delivery: { stamp: toStamp(stamp), endpoint, alias: alias ?? undefined },
    }));
  }
}
