import type { DeliveryUpdate, EndpointUid, WorkspaceUid } from '@hookjet/records';
import type { ClientBase } from 'pg';
import { isOpen } from '../tables/attempt-lines';
import { binaryArray, validTime } from '../tables/binary-values';
import { BulkTable } from '../tables/bulk-table';
import { TEST_BODY_KEY } from '../tables/columns';

/** An endpoint's failed attempts since its last success. */
interface Run {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  readonly since: number;
  readonly failedAt: number;
  readonly errorCode: string;
}

const failuresTable = new BulkTable<Run>(
  'log_failures',
  {
    endpoint_uid: ['int8', (run) => run.endpoint],
    workspace_uid: ['int8', (run) => run.workspace],
    since: ['int8', (run) => validTime(run.since)],
    failed_at: ['int8', (run) => validTime(run.failedAt)],
    error_code: ['text', (run) => run.errorCode],
  },
  {
    key: ['endpoint_uid'],
    merge: 'failed_at = excluded.failed_at, error_code = excluded.error_code',
  },
);

const END_RUNS = 'delete from log_failures where endpoint_uid = any($1::int8[])';

/**
 * Which endpoints a batch of facts leaves failing. It goes by the order of FACTS, so reading on from
 * any earlier place ends with the same rows. A healthy endpoint has no row, and costs no write.
 */
export class FailureRuns {
  private readonly succeeded = new Set<EndpointUid>();
  private readonly runs = new Map<EndpointUid, Run>();

  get failing(): Run[] {
    return [...this.runs.values()];
  }

  /** As for pausing, tests and attempts that Hookjet cut off do not count. */
  add({ delivery, attempt }: DeliveryUpdate, time: number): void {
    if (!attempt || isOpen(attempt) || delivery.bodyKey === TEST_BODY_KEY) return;
    const { workspace, endpoint } = delivery;
    const { errorCode } = attempt;
    if (errorCode === undefined) {
      this.succeeded.add(endpoint);
      this.runs.delete(endpoint);
    } else if (errorCode !== 'interrupted') {
      const since = this.runs.get(endpoint)?.since ?? time;
      this.runs.set(endpoint, { workspace, endpoint, since, failedAt: time, errorCode });
    }
  }

  async write(client: ClientBase, deleted: ReadonlySet<number>): Promise<void> {
    if (this.succeeded.size > 0) {
      await client.query(END_RUNS, [binaryArray('int8', [...this.succeeded])]);
    }
    await failuresTable.write(
      client,
      this.failing.filter(({ endpoint }) => !deleted.has(endpoint)),
    );
  }
}
