import { Dispatch, WakeUps } from '@hookjet/broker';
import {
  CatchUp,
  newDelivery,
  packOf,
  Recoveries,
  type Recovery,
  type Target,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';

/** A recovery whose wake-up was lost starts within this time. */
const IDLE_MS = 2000;
/**
 * Hands each recovery's deliveries to the engine, oldest first. A batch gets its ids in Postgres
 * before it is sent, so a crash in between repeats those deliveries and never makes others.
 */
@Injectable()
export class RecoveryRunner extends BackgroundTask {
  constructor(
    private readonly database: Database,
    private readonly recoveries: Recoveries,
    private readonly catchUp: CatchUp,
    private readonly dispatch: Dispatch,
    private readonly directory: Directory,
    wakeUps: WakeUps,
    log: Log,
  ) {
    super('Recovery', log);
    wakeUps.on('recoveries', () => this.wake());
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const due = await this.recoveries.due();
    for (const recovery of due) {
      await this.catchUp.beforeDeciding(recovery.workspace, { whole: recovery.position === null });
      if (signal.aborted) break;
      await this.advance(recovery);
    }
    return due.length ? 0 : IDLE_MS;
  }

  private async advance(recovery: Recovery): Promise<void> {
    const revision = await this.database.revisionOf(recovery.workspace);
    const workspace = await this.directory.load(recovery.workspace, revision);
    const endpoint = workspace?.endpoints.get(recovery.endpoint);
    if (!workspace || !endpoint?.active || endpoint.blockedBy) {
      return this.recoveries.end(recovery, 'cancelled');
    }
    const target = { workspace, endpoint };
    if (await this.sendPlanned(recovery, target)) return;
    if (await this.recoveries.plan(recovery)) await this.sendPlanned(recovery, target);
    else await this.recoveries.end(recovery, 'queued');
  }

  private async sendPlanned(recovery: Recovery, target: Target): Promise<boolean> {
    const planned = await this.recoveries.unsent(recovery);
    if (!planned.length) return false;
    const deliveries = planned.map(({ source, stamp, body }) =>
      newDelivery(target, source, stamp, body),
    );
    await this.dispatch.send(packOf(this.directory.sharedRevision, deliveries), recovery.workspace);
    await this.recoveries.markSent(recovery, planned);
    return true;
  }
}
