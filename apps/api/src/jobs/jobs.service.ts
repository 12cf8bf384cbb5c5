import {
  type Job,
  JOB_KINDS,
  JOB_STATES,
  type JobFilter,
  jobId,
  Jobs,
  parseJobId,
} from '@hookjet/delivery-log';
import { SHARED } from '@hookjet/records';
import { audit, Database, Workspace } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type Actor, type Caller, requireRight } from '../access';
import { stampInCursor, Visibility } from '../history';
import {
  Choice,
  decodeCursor,
  mapPage,
  type Page,
  PageQuery,
  Problem,
  Text,
  toPage,
} from '../http';
import { jobView, type JobView } from './job-views';

export class JobQuery extends PageQuery {
  @Choice(JOB_STATES, { optional: true }) state?: Job['state'];
  @Choice(JOB_KINDS, { optional: true }) kind?: Job['kind'];
}

export class WorkspaceJobQuery extends JobQuery {
  @Text({ optional: true, min: 1, max: 128 }) endpoint_id?: string;
}

/** The kinds that `resend` is enough to start, and so to cancel. */
const RESENDING: readonly Job['kind'][] = ['recovery', 'retry_waiting'];

/** The jobs that a caller may see in their workspace, or with no `caller` everyone's. */
@Injectable()
export class JobsService {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly visibility: Visibility,
  ) {}

  async list(query: WorkspaceJobQuery, caller?: Caller): Promise<Page<JobView>> {
    const { state, kind, cursor, limit } = query;
    const [last] = decodeCursor(cursor, ['string']) ?? [];
    const after = last === undefined ? undefined : stampInCursor(last);
    const visible = await this.visibleTo(caller, query.endpoint_id);
    const found = await this.jobs.list({ ...visible, state, kind, after }, limit + 1);
    return mapPage(
      toPage(found, limit, ({ id }) => [id]),
      jobView,
    );
  }

  async read(id: string, caller?: Caller): Promise<JobView> {
    return jobView(await this.find(id, caller));
  }

  /** The worker lifts the ban, once the engine knows of all that the job has done. */
  async cancel(id: string, actor: Actor, caller?: Caller): Promise<JobView> {
    const job = await this.find(id, caller);
    if (!RESENDING.includes(job.kind)) requireRight(actor, 'administer', 'Cancelling such a job');
    await this.database.transaction(async ({ em }) => {
      const selection = await this.jobs.cancel(em, job);
      if (!selection) return;
      const named = await em.find(Workspace, { uid: [...(selection.workspaces ?? [])] });
      for (const uid of named.length > 0 ? named.map((each) => each.uid) : [SHARED]) {
        audit(em, uid, actor, 'job.cancelled', jobId(job), { kind: job.kind });
      }
    });
    const now = await this.read(id, caller);
    if (now.state === 'cancelled') return now;
    throw new Problem(409, 'JOB_ENDED', `This job has ${now.state} already`);
  }

  async find(text: string, caller?: Caller): Promise<Job> {
    const id = parseJobId(text);
    const [job] = id ? await this.jobs.list({ ...(await this.visibleTo(caller)), id }, 1) : [];
    if (!job) throw Problem.notFound('job');
    return job;
  }

  private async visibleTo(caller: Caller | undefined, endpointId?: string): Promise<JobFilter> {
    if (!caller) return {};
    const endpoints = (await this.visibility.of(caller)).confine(endpointId);
    return { workspace: caller.workspace.uid, endpoints };
  }
}
