import { WakeUps } from '@hookjet/broker';
import { type Job, jobId, Jobs, type NewJob } from '@hookjet/delivery-log';
import { Changes } from '@hookjet/directory';
import { newStamp, SHARED } from '@hookjet/records';
import { audit, Database } from '@hookjet/storage';
import { Faults, Log } from '@hookjet/telemetry';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../access';
import { Problem } from '../http';
import { jobView, type JobView } from './job-views';
import { fieldsOf, type SelectionInput } from './selection-input';

/** Of one endpoint, or of one owner. Every process that serves an owner keeps its bans in memory. */
const MOST_RUNNING = 50;

const tooMany = (): Problem =>
  new Problem(429, 'TOO_MANY_JOBS', `${MOST_RUNNING} jobs are running; wait for one to end`, {
    headers: { 'retry-after': '2' },
    facts: { limit: MOST_RUNNING },
  });

export interface JobRequest extends Omit<NewJob, 'id'> {
  readonly actor: Actor;
  /** The audit log names its fields. */
  readonly input: SelectionInput;
  /** What is written `alongside` is for the engine to see, as a ban is. */
  readonly changesSettings?: boolean;
  /** What else is written in the transaction that adds the job. */
  alongside?(em: EntityManager, job: Job): Promise<void>;
  /** Finds its `total`. The job is running by then, since counting can be slow. */
  count(job: Job): Promise<number>;
}

/**
 * Starts a job of any kind, and writes `<kind>.requested` in the audit log of each workspace that it
 * names, or else in the installation's.
 */
@Injectable()
export class JobStarter {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly jobs: Jobs,
    private readonly wakeUps: WakeUps,
    private readonly faults: Faults,
    private readonly log: Log,
  ) {}

  async start(request: JobRequest): Promise<JobView> {
    const job = await (request.isBanning || request.changesSettings
      ? this.changes.commit(request.owner, (em) => this.add(em, request))
      : this.database.transaction(({ em }) => this.add(em, request)));
    this.wakeUps.send('jobs');
    const { kind, workspaceId } = job;
    this.log.info({ job: jobId(job), kind, workspace: workspaceId }, 'A job has begun');
    return jobView({ ...job, total: await this.findTotal(job, request) });
  }

  private async add(em: EntityManager, request: JobRequest): Promise<Job> {
    const wanted = { ...request, id: newStamp() };
    if ((await this.jobs.countOpen(em, wanted)) >= MOST_RUNNING) throw tooMany();
    const job = await this.jobs.add(em, wanted);
    const details = { fields: fieldsOf(request.input), endpoint_id: job.endpointId ?? undefined };
    for (const uid of request.selection.workspaces ?? [SHARED]) {
      audit(em, uid, request.actor, `${job.kind}.requested`, jobId(job), details);
    }
    await request.alongside?.(em, job);
    return job;
  }

  /** The job is running by now, so a failure here must not become the answer. */
  private async findTotal(job: Job, request: JobRequest): Promise<number> {
    try {
      const total = await request.count(job);
      await this.jobs.setTotal(job, total);
      return total;
    } catch (error) {
      this.faults.report(error, "A job's events were not counted", { job: jobId(job) });
      return 0;
    }
  }
}
