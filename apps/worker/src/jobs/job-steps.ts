import {
  Arrivals,
  type HaveArrived,
  type Job,
  type JobCursor,
  jobId,
  Jobs,
  type OpenJob,
  SelectedEvents,
} from '@hookjet/delivery-log';
import { Changes } from '@hookjet/directory';
import type { WorkspaceUid } from '@hookjet/records';
import { audit, SYSTEM, Workspace } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Erasure } from './erasure';
import { HistoryWalk } from './history-walk';
import { BATCH, type JobAction, type Pass } from './job-action';

/** A cursor counts for so many workspaces. Beyond that, one may be audited in several parts. */
const MOST_UNANNOUNCED = 200;

/** What a job waits for, from one step to the next. After a restart it waits afresh. */
export interface Wait {
  notBefore: number;
  pass?: number;
  haveArrived?: HaveArrived;
}

/** Takes a job one short step further. Each step ends by storing the cursor, and may be repeated. */
@Injectable()
export class JobSteps {
  private readonly actions: Record<Job['kind'], JobAction>;

  constructor(
    private readonly jobs: Jobs,
    private readonly selected: SelectedEvents,
    private readonly history: HistoryWalk,
    private readonly arrivals: Arrivals,
    private readonly changes: Changes,
    private readonly log: Log,
    erasure: Erasure,
  ) {
    this.actions = { erasure };
  }

  /** False if it can only wait. */
  async take(job: OpenJob, wait: Wait): Promise<boolean> {
    const { cursor } = job;
    const { workspace, planned, acted = 0 } = cursor;
    const action = this.actions[job.kind];
    const pass = action.passes[cursor.pass];
    if (!pass) {
      await this.close(job);
    } else if (pass.readsHistory) {
      await this.takeInHistory(job, pass, wait);
    } else if (workspace && planned) {
      await action.perform(workspace, planned);
      const next = { ...cursor, planned: undefined, acted: acted + planned.length };
      await this.jobs.move(job, next, planned.length);
    } else if (pass.clearsUp && job.isBanning) {
      await this.changes.commit(job.owner, (em) => this.jobs.liftBan(em, job));
    } else if (workspace) {
      await this.planNext(job, pass, workspace);
    } else if (
      isSkipped(job, pass) ||
      !pass.awaitsArrivals ||
      (await this.haveArrived(job, wait))
    ) {
      await this.enterNextWorkspace(job, pass);
    } else {
      return false;
    }
    return true;
  }

  private haveArrived({ cursor, selection }: OpenJob, wait: Wait): Promise<boolean> {
    if (wait.pass !== cursor.pass) wait.haveArrived = undefined;
    wait.pass = cursor.pass;
    return (wait.haveArrived ??= this.arrivals.watch(selection.workspaces))();
  }

  private async planNext(job: OpenJob, pass: Pass, workspace: WorkspaceUid): Promise<void> {
    const { cursor } = job;
    const search = { ...job, outcome: pass.outcome };
    const batch = isSkipped(job, pass)
      ? undefined
      : await this.selected.nextBatch(search, { workspace, after: cursor.after }, BATCH);
    if (batch) {
      const planned = batch.events.length > 0 ? batch.events : undefined;
      await this.jobs.move(job, { ...cursor, after: batch.last, planned });
    } else if (cursor.acted) {
      await this.announce(job, [workspace, cursor.acted], { ...cursor, acted: undefined });
    } else {
      await this.enterNextWorkspace(job, pass);
    }
  }

  private async takeInHistory(job: OpenJob, pass: Pass, wait: Wait): Promise<void> {
    const { cursor } = job;
    const [batch, ...found] = cursor.found ?? [];
    const [earliest, ...others] = cursor.actedIn ?? [];
    const isOver = isSkipped(job, pass);
    if (batch) {
      const [workspace, events] = batch;
      await this.actions[job.kind].perform(workspace, events);
      const acted = new Map(cursor.actedIn);
      acted.set(workspace, (acted.get(workspace) ?? 0) + events.length);
      await this.jobs.move(job, { ...cursor, found, actedIn: [...acted] }, events.length);
    } else if (earliest && (isOver || cursor.place?.isAtEnd || others.length >= MOST_UNANNOUNCED)) {
      await this.announce(job, earliest, { ...cursor, actedIn: others });
    } else {
      const startedAt = Date.now();
      const step = isOver ? {} : await this.history.next(job);
      await this.jobs.move(job, step.place ? { ...cursor, ...step } : { pass: cursor.pass + 1 });
      if (step.place) wait.notBefore = this.history.restAfter(Date.now() - startedAt);
    }
  }

  /** The change has the engine load the workspace again, so what was done outlasts the job's ban. */
  private announce(
    job: OpenJob,
    [uid, events]: readonly [WorkspaceUid, number],
    next: JobCursor,
  ): Promise<void> {
    return this.changes.commit(uid, async (em) => {
      const hasMoved = await this.jobs.move(job, next, 0, em);
      if (!hasMoved || (await em.count(Workspace, { uid })) === 0) return;
      audit(em, uid, SYSTEM, this.actions[job.kind].auditedAs, jobId(job), { events });
    });
  }

  private async enterNextWorkspace(job: OpenJob, pass: Pass): Promise<void> {
    const { cursor } = job;
    const workspace = isSkipped(job, pass)
      ? undefined
      : await this.selected.nextWorkspace({ ...job, outcome: pass.outcome }, cursor.workspace);
    await this.jobs.move(job, { pass: cursor.pass + (workspace ? 0 : 1), workspace });
  }

  private async close(job: OpenJob): Promise<void> {
    await this.jobs.close(job);
    this.log.info({ job: jobId(job), kind: job.kind, events: job.done }, 'A job has ended');
  }
}

const isSkipped = ({ state }: Job, { clearsUp }: Pass): boolean => state !== 'running' && !clearsUp;
