import { Injectable } from '@nestjs/common';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { EndpointsService } from '../endpoints';
import { inTransaction } from '../log/transaction';
import { Mailer } from './mailer';
import { NoticeWorker } from './notice-worker';
import { OperationalEvents } from './operational-events';
import { type Notice, Outbox } from './outbox';

const AT_ONCE = 2;

const ALREADY_OFF = `
  select from endpoints where uid = $1 and disabled_reason = $2 and enabled_revision <= $3`;

/** Turns off an endpoint that delivery has given up on, and has people told. */
@Injectable()
export class Disabler extends NoticeWorker<'disable'> {
  constructor(
    private readonly endpoints: EndpointsService,
    private readonly outbox: Outbox,
    private readonly mailer: Mailer,
    private readonly events: OperationalEvents,
    database: Database,
    log: Log,
  ) {
    super('disable', AT_ONCE, database.pool, log);
  }

  protected async handle(notice: Notice<'disable'>): Promise<void> {
    const { key, workspace, endpoint } = notice;
    const { reason, revision } = notice.detail;
    const changed = await this.endpoints.disableAutomatically(
      workspace,
      endpoint,
      reason,
      revision,
    );
    // A crash may have come between turning it off and telling of it.
    if (!changed && !(await this.pool.query(ALREADY_OFF, [endpoint, reason, revision])).rowCount) {
      return;
    }
    await inTransaction(this.pool, async (client) => {
      if (!(await client.query('delete from notices where key = $1', [key])).rowCount) return;
      const detail = { type: 'endpoint.disabled', data: { reason } };
      await this.outbox.add(client, [
        { ...notice, key: `mail ${key}`, kind: 'mail', detail: { reason } },
        { ...notice, key: `event ${key}`, kind: 'event', detail },
      ]);
    });
    this.mailer.wake();
    this.events.wake();
  }
}
