import { createHash } from 'node:crypto';
import { EventLog } from '@hookjet/broker';
import { type Notice, Outbox } from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { newStamp } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { NoticeWorker } from './notice-worker';

const AT_ONCE = 100;

/** Tells the provider what befalls its customers' endpoints, through a workspace of its own. */
@Injectable()
export class OperationalEvents extends NoticeWorker<'event'> {
  constructor(
    private readonly directory: Directory,
    private readonly events: EventLog,
    private readonly settings: Settings,
    outbox: Outbox,
    log: Log,
  ) {
    super('event', AT_ONCE, outbox, log);
    // A change in any process may have brought a notice.
    if (settings.operationsWorkspace) directory.onChange(() => this.wake());
  }

  protected async handle(notice: Notice<'event'>): Promise<void> {
    const { operationsWorkspace } = this.settings;
    const workspace = await this.directory.load(notice.workspace);
    const endpoint = workspace?.endpoints.get(notice.endpoint);
    // News of the operations workspace's own failures would fail in turn, without end.
    if (!operationsWorkspace || !endpoint || workspace?.id === operationsWorkspace) return;
    const operations = await this.directory.loadById(operationsWorkspace);
    if (!operations) throw new Error(`there is no workspace ${operationsWorkspace} to publish to`);

    const { type, data } = notice.detail;
    const subject = { workspace_id: workspace?.id, endpoint_id: endpoint.id, url: endpoint.url };
    const id = `op_${createHash('sha256').update(notice.key).digest('hex').slice(0, 32)}`;
    const head = {
      workspace: operations.uid,
      acceptance: newStamp(),
      id,
      type,
      occurredAt: notice.at,
      reference: workspace?.id,
    };
    const body = Buffer.from(JSON.stringify({ ...subject, ...data }));
    // Publishing it again after a crash is then a duplicate, which the broker drops.
    const messageId = `${operations.uid.toString(36)}.${id}`;
    await this.events.append({ head, data: body, recipients: [] }, messageId);
  }
}
