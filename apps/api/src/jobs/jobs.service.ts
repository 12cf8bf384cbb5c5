import { type Job, JOB_STATES, jobId, Jobs, parseJobId } from '@hookjet/delivery-log';
import type { WorkspaceUid } from '@hookjet/records';
import { audit, Database, Workspace } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../access';
import { stampInCursor } from '../history';
import { Choice, decodeCursor, mapPage, type Page, PageQuery, Problem, toPage } from '../http';
import { jobView, type JobView } from './job-views';

export class JobQuery extends PageQuery {
  @Choice(JOB_STATES, { optional: true }) state?: Job['state'];
}

/** A workspace's own jobs, or with no `workspace` everyone's. */
@Injectable()
export class JobsService {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  async list({ state, cursor, limit }: JobQuery, workspace?: WorkspaceUid): Promise<Page<JobView>> {
    const [last] = decodeCursor(cursor, ['string']) ?? [];
    const after = last === undefined ? undefined : stampInCursor(last);
    const found = await this.jobs.list({ workspace, state, after }, limit + 1);
    return mapPage(
      toPage(found, limit, ({ id }) => [id]),
      jobView,
    );
  }

  async read(id: string, workspace?: WorkspaceUid): Promise<JobView> {
    return jobView(await this.find(id, workspace));
  }

  /** The worker lifts the ban, once the engine knows of all that the job has done. */
  async cancel(actor: Actor, id: string, workspace?: WorkspaceUid): Promise<JobView> {
    const job = await this.find(id, workspace);
    await this.database.transaction(async ({ em }) => {
      const uids = (await this.jobs.cancel(em, job))?.workspaces ?? [];
      for (const { uid } of await em.find(Workspace, { uid: [...uids] })) {
        audit(em, uid, actor, 'job.cancelled', jobId(job));
      }
    });
    const now = await this.read(id, workspace);
    if (now.state === 'cancelled') return now;
    throw new Problem(409, 'JOB_ENDED', `This job has ${now.state} already`);
  }

  private async find(text: string, workspace: WorkspaceUid | undefined): Promise<Job> {
    const id = parseJobId(text);
    const [job] = id ? await this.jobs.list({ workspace, id }, 1) : [];
    if (!job) throw Problem.notFound('job');
    return job;
  }
}
