import { Injectable } from '@nestjs/common';
import { Dispatch } from '@hookjet/broker';
import { Directory } from '@hookjet/directory';
import { type EndpointUid, firstStampAt, newStamp, type WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { CatchUp } from '../log/catch-up';
import { Chore } from '../log/chore';
import { Sights, type Target } from '../log/sight';
import { type DeliveryColumns, storedDeliveryOf } from '../log/stored-delivery';
import { toStamp } from '../log/vocabulary';
import { firstJob, packOf } from './jobs';
import { oldestMissed } from './missed-deliveries';

/** A recovery that was asked of another replica starts within this time. */
const IDLE_MS = 2000;
const BATCH = 500;
const BATCH_BYTES = 4 * 1024 * 1024;

export interface RecoveryColumns {
  id: string;
  workspace_uid: string;
  endpoint_uid: string;
  since: string;
  until: string;
  retention_cutoff: string | null;
  total: number;
  position: string | null;
  phase: 'queuing' | 'queued' | 'cancelled';
}

/** One at a time for each endpoint, so that a second finds what the first has sent. */
const NEXT = `
  select distinct on (endpoint_uid) * from recoveries where phase = 'queuing'
  order by endpoint_uid, id`;

const PLAN = `
  with planned as (
    insert into recovery_items (recovery_id, source, stamp)
    select $1, unnest($2::uuid[]), unnest($3::uuid[]))
  update recoveries set position = $4 where id = $1`;

const UNSENT = `
  select * from (
    select d.*, b.body, i.stamp as new_stamp,
      sum(octet_length(b.body)) over (order by i.source) - octet_length(b.body) as bytes_before
    from recovery_items i
    join log_deliveries d on d.endpoint_uid = $2 and d.stamp = i.source
    join log_bodies b on (b.workspace_uid, b.stamp, b.body_key) = (d.workspace_uid, d.stamp, d.body_key)
    where i.recovery_id = $1 and not i.sent) as unsent
  where bytes_before < ${BATCH_BYTES} order by stamp`;

const MARK_SENT =
  'update recovery_items set sent = true where recovery_id = $1 and source = any($2)';

/** Items that are still unsent have expired meanwhile, or their endpoint is off. */
const END = `
  with dropped as (delete from recovery_items where recovery_id = $1 and not sent)
  update recoveries set phase = $2, total = case when $2 = 'cancelled' then total
    else (select count(*) from recovery_items where recovery_id = $1 and sent) end
  where id = $1`;

/**
 * Hands each recovery's deliveries to the engine, oldest first. A batch gets its ids in Postgres
 * before it is sent, so a crash in between repeats those deliveries and never makes others.
 */
@Injectable()
export class RecoveryRunner extends Chore {
  constructor(
    private readonly database: Database,
    private readonly sights: Sights,
    private readonly catchUp: CatchUp,
    private readonly dispatch: Dispatch,
    private readonly directory: Directory,
    log: Log,
  ) {
    super('Recovery', log);
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const { rows } = await this.database.pool.query<RecoveryColumns>(NEXT);
    for (const recovery of rows) {
      await this.catchUp.beforeDeciding({ whole: recovery.position === null });
      if (signal.aborted) break;
      await this.advance(recovery);
    }
    return rows.length ? 0 : IDLE_MS;
  }

  private async advance(recovery: RecoveryColumns): Promise<void> {
    const { pool } = this.database;
    const workspace = await this.sights.latest(Number(recovery.workspace_uid) as WorkspaceUid);
    const endpoint = workspace?.endpoints.get(Number(recovery.endpoint_uid) as EndpointUid);
    if (!workspace || !endpoint?.active || endpoint.blockedBy) {
      await pool.query(END, [recovery.id, 'cancelled']);
      return;
    }
    const target = { workspace, endpoint };
    if (await this.sendPlanned(recovery, target)) return;
    if (await this.plan(recovery)) await this.sendPlanned(recovery, target);
    else await pool.query(END, [recovery.id, 'queued']);
  }

  private async plan(recovery: RecoveryColumns): Promise<boolean> {
    const { pool } = this.database;
    const { rows } = await pool.query<{ stamp: string }>(oldestMissed(BATCH), [
      recovery.workspace_uid,
      recovery.endpoint_uid,
      recovery.position ?? firstStampAt(Number(recovery.since)),
      firstStampAt(Number(recovery.until)),
      recovery.id,
    ]);
    const sources = rows.map((row) => row.stamp);
    if (!sources.length) return false;
    await pool.query(PLAN, [recovery.id, sources, sources.map(() => newStamp()), sources.at(-1)]);
    return true;
  }

  private async sendPlanned({ id }: RecoveryColumns, target: Target): Promise<boolean> {
    const { pool } = this.database;
    const { rows } = await pool.query<DeliveryColumns & { body: Buffer; new_stamp: string }>(
      UNSENT,
      [id, target.endpoint.uid],
    );
    if (!rows.length) return false;
    const jobs = rows.map((row) =>
      firstJob(target, storedDeliveryOf(row).delivery, toStamp(row.new_stamp), row.body),
    );
    await this.dispatch.send(packOf(this.directory.sharedRevision, jobs));
    await pool.query(MARK_SENT, [id, rows.map((row) => row.stamp)]);
    return true;
  }
}
