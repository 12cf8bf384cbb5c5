import { WakeUps } from '@hookjet/broker';
import { type Notice, Outbox } from '@hookjet/delivery-log';
import { Changes } from '@hookjet/directory';
import { auditEndpoint, Database, Endpoint, SYSTEM } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { NoticeWorker } from './notice-worker';

const AT_ONCE = 2;

/** Turns off an endpoint that delivery has given up on, and has people told. */
@Injectable()
export class Disabler extends NoticeWorker<'disable'> {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly wakeUps: WakeUps,
    outbox: Outbox,
    log: Log,
  ) {
    super('disable', AT_ONCE, outbox, log);
  }

  protected async handle(notice: Notice<'disable'>): Promise<void> {
    if (!(await this.disable(notice))) return;
    const { reason } = notice.detail;
    const detail = { type: 'endpoint.disabled', data: { reason } };
    await this.outbox.replace(notice, [
      { ...notice, key: `mail ${notice.key}`, kind: 'mail', detail: { reason } },
      { ...notice, key: `event ${notice.key}`, kind: 'event', detail },
    ]);
    this.wakeUps.send('notices');
  }

  /** False if it is off for another reason, or has been turned on since delivery gave up. */
  private async disable({ workspace, endpoint: uid, detail }: Notice<'disable'>): Promise<boolean> {
    const { reason, revision } = detail;
    const where = { workspaceUid: workspace, uid, enabledRevision: { $lte: revision } };
    const found = await this.database.fork().findOne(Endpoint, where);
    // A crash may have come between turning it off and telling of it.
    if (found?.status !== 'active') return found?.disabledReason === reason;
    return this.changes.commit(workspace, async (em) => {
      const endpoint = await em.findOne(Endpoint, where);
      if (endpoint?.status !== 'active') return endpoint?.disabledReason === reason;
      em.assign(endpoint, { status: 'disabled', disabledReason: reason, updatedAt: new Date() });
      auditEndpoint(em, endpoint, SYSTEM, 'endpoint.disabled', { reason }, [
        { field: 'status', from: 'active', to: 'disabled' },
      ]);
      return true;
    });
  }
}
