import { Broker, FactLog } from '@hookjet/broker';
import {
  CatchUp,
  type HasteningCursor,
  Hastenings,
  Jobs,
  type OpenJob,
  WaitingRetries,
} from '@hookjet/delivery-log';
import { Changes } from '@hookjet/directory';
import { Injectable } from '@nestjs/common';
import type { JobAction } from './job-action';

/** By then delivery has stored the failures that came just before the job. */
const GATHERING_MS = 200;

/**
 * Delivery makes the retries due by itself, from the job's hastening. The job goes over them in the
 * log, so that it shows their new time.
 */
@Injectable()
export class RetryWaiting implements JobAction<HasteningCursor> {
  constructor(
    private readonly jobs: Jobs,
    private readonly hastenings: Hastenings,
    private readonly retries: WaitingRetries,
    private readonly changes: Changes,
    private readonly broker: Broker,
    private readonly facts: FactLog,
    private readonly catchUp: CatchUp,
  ) {}

  async step(job: OpenJob<HasteningCursor>): Promise<boolean> {
    const { cursor } = job;
    const hastening = await this.hastenings.find(job.id);
    if (!hastening) {
      await this.jobs.fail(job, 'The endpoint was deleted');
      return this.close(job);
    }
    if (job.state !== 'running') {
      await this.changes.commit(job.owner, (em) =>
        this.hastenings.cutShort(em, job.id, cursor.after),
      );
      return this.close(job);
    }
    if (!cursor.facts) {
      if (Date.now() < hastening.at + GATHERING_MS) return false;
      const partition = this.broker.partitionOf(job.owner);
      const facts = { partition, sequence: await this.facts.lastSequence(partition) };
      return this.jobs.move(job, { ...cursor, facts });
    }
    if (!cursor.after && !(await this.catchUp.hasWritten(cursor.facts))) return false;

    const batch = await this.retries.showDue(hastening, hastening.at, cursor.after);
    if (batch)
      return this.jobs.move(job, { ...cursor, after: batch.last }, { done: batch.retries });
    // The rest were tried before their turn came here.
    const done = cursor.total - job.done;
    return done > 0 ? this.jobs.move(job, { ...cursor, total: 0 }, { done }) : this.close(job);
  }

  private async close(job: OpenJob): Promise<boolean> {
    await this.jobs.close(job);
    await this.hastenings.forgetSpent(job.endpoint ?? undefined);
    return true;
  }
}
