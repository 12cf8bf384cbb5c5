import {
  Arrivals,
  type BanCursor,
  type Job,
  jobId,
  Jobs,
  type OpenJob,
  type Search,
  SelectedEvents,
} from '@hookjet/delivery-log';
import { Changes } from '@hookjet/directory';
import { timeOf, type WorkspaceUid } from '@hookjet/records';
import { audit, SYSTEM, Workspace } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type BanAction, BATCH, type Pass } from './ban-action';
import { Erasure } from './erasure';
import { HistoryWalk } from './history-walk';
import type { JobAction, Wait } from './job-action';
import { Withdrawal } from './withdrawal';

/** A cursor counts for so many workspaces. Beyond that, one may be audited in several parts. */
const MOST_UNANNOUNCED = 200;

type BanningJob = OpenJob<BanCursor> & Search;

/** The steps of the jobs that ban their events, and then act on them in passes. */
@Injectable()
export class BanSteps implements JobAction<BanCursor> {
  private readonly actions: Record<Search['kind'], BanAction>;

  constructor(
    private readonly jobs: Jobs,
    private readonly selected: SelectedEvents,
    private readonly history: HistoryWalk,
    private readonly arrivals: Arrivals,
    private readonly changes: Changes,
    erasure: Erasure,
    withdrawal: Withdrawal,
  ) {
    this.actions = { erasure, withdrawal };
  }

  async step(job: BanningJob, wait: Wait): Promise<boolean> {
    const { cursor } = job;
    const { workspace, planned, acted = 0 } = cursor;
    const action = this.actions[job.kind];
    const pass = action.passes[cursor.pass];
    if (!pass) {
      await this.jobs.close(job);
    } else if (pass.readsHistory) {
      await this.takeInHistory(job, pass, wait);
    } else if (workspace && planned) {
      await action.perform(workspace, planned, job);
      const next = { ...cursor, planned: undefined, acted: acted + planned.length };
      await this.jobs.move(job, next, { done: planned.length });
    } else if (pass.clearsUp && job.isBanning) {
      await this.changes.commit(job.owner, (em) => this.jobs.liftBan(em, job));
    } else if (workspace) {
      await this.planNext(job, pass, workspace);
    } else if (
      isSkipped(job, pass) ||
      !pass.awaitsArrivals ||
      (await this.haveArrived(job, pass, wait))
    ) {
      await this.enterNextWorkspace(job, pass);
    } else {
      return false;
    }
    return true;
  }

  private async haveArrived(
    job: BanningJob,
    { notWithin = 0 }: Pass,
    wait: Wait,
  ): Promise<boolean> {
    const { cursor, selection } = job;
    if (Date.now() < timeOf(job.id) + notWithin) return false;
    if (wait.pass !== cursor.pass) wait.haveArrived = undefined;
    wait.pass = cursor.pass;
    return (wait.haveArrived ??= this.arrivals.watch(selection.workspaces))();
  }

  private async planNext(job: BanningJob, pass: Pass, workspace: WorkspaceUid): Promise<void> {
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

  private async takeInHistory(job: BanningJob, pass: Pass, wait: Wait): Promise<void> {
    const { cursor } = job;
    const [batch, ...found] = cursor.found ?? [];
    const [earliest, ...others] = cursor.actedIn ?? [];
    const isOver = isSkipped(job, pass);
    if (batch) {
      const [workspace, events] = batch;
      await this.actions[job.kind].perform(workspace, events, job);
      const acted = new Map(cursor.actedIn);
      acted.set(workspace, (acted.get(workspace) ?? 0) + events.length);
      await this.jobs.move(job, { ...cursor, found, actedIn: [...acted] }, { done: events.length });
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
    job: BanningJob,
    [uid, events]: readonly [WorkspaceUid, number],
    next: BanCursor,
  ): Promise<void> {
    return this.changes.commit(uid, async (em) => {
      const hasMoved = await this.jobs.move(job, next, {}, em);
      if (!hasMoved || (await em.count(Workspace, { uid })) === 0) return;
      audit(em, uid, SYSTEM, this.actions[job.kind].auditedAs, jobId(job), { events });
    });
  }

  private async enterNextWorkspace(job: BanningJob, pass: Pass): Promise<void> {
    const { cursor } = job;
    const workspace = isSkipped(job, pass)
      ? undefined
      : await this.selected.nextWorkspace({ ...job, outcome: pass.outcome }, cursor.workspace);
    await this.jobs.move(job, { pass: cursor.pass + (workspace ? 0 : 1), workspace });
  }
}

const isSkipped = ({ state }: Job, { clearsUp }: Pass): boolean => state !== 'running' && !clearsUp;
