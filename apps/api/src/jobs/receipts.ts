import { type Job, type Receipt, Withdrawals } from '@hookjet/delivery-log';
import { deliveryId, type EndpointUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { stampInCursor } from '../history';
import {
  Choice,
  decodeCursor,
  mapPage,
  NestedList,
  type Page,
  PageQuery,
  Problem,
  Text,
  toPage,
} from '../http';
import { jobView, JobView } from './job-views';

const IN_JOB = 100;

export class ReceiptView {
  @Text() workspace!: string;
  @Text() endpoint_id!: string;
  @Text() event_id!: string;
  @Text() event_type!: string;
  @Text() delivery_id!: string;
}

export class JobDetail extends JobView {
  @NestedList(ReceiptView, {
    optional: true,
    description: `Of a withdrawal: the first ${IN_JOB} of who had already got which event`,
  })
  received?: ReceiptView[];
}

export class ReceiptQuery extends PageQuery {
  @Choice(['true', 'false'], {
    optional: true,
    description: 'List instead those where every attempt failed',
  })
  failed?: string;
}

const receiptView = (receipt: Receipt): ReceiptView => ({
  workspace: receipt.workspaceId,
  endpoint_id: receipt.endpointId,
  event_id: receipt.eventId,
  event_type: receipt.eventType,
  delivery_id: deliveryId(receipt.delivery),
});

/** A withdrawal's report. An attempt that was open can add to it after the job has ended. */
@Injectable()
export class Receipts {
  constructor(private readonly withdrawals: Withdrawals) {}

  async detailOf(job: Job): Promise<JobDetail> {
    if (job.kind !== 'withdrawal') return jobView(job);
    const counts = await this.withdrawals.countReceipts(job);
    const { data } = await this.list(job, { limit: IN_JOB });
    return { ...jobView({ ...job, counts }), received: data };
  }

  async list(job: Job, { cursor, limit, failed }: ReceiptQuery): Promise<Page<ReceiptView>> {
    if (job.kind !== 'withdrawal') throw Problem.notFound('withdrawal');
    const last = decodeCursor(cursor, ['string', 'number']);
    const after = last && ([stampInCursor(last[0]), last[1] as EndpointUid] as const);
    const found = await this.withdrawals.receipts(
      job,
      { succeeded: failed !== 'true', after },
      limit + 1,
    );
    return mapPage(
      toPage(found, limit, ({ acceptance, delivery }) => [acceptance, delivery.endpoint]),
      receiptView,
    );
  }
}
