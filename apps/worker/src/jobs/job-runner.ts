import { setTimeout as sleep } from 'node:timers/promises';
import { pauseAfter, WakeUps } from '@hookjet/broker';
import { jobId, Jobs, LogEraser, type OpenJob } from '@hookjet/delivery-log';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import { Semaphores } from '@hookjet/shares';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import type { Wait } from './job-action';
import { JobActions } from './job-actions';

/** A job whose wake-up was lost starts within this time. */
const IDLE_MS = 2000;
/** While all of an owner's jobs wait for fan-out or the log. */
const PAUSE_MS = { first: 25, longest: 1000 };
/** More than one, so that a slow step keeps nobody waiting; few, to leave Postgres to the others. */
const STEPS_AT_ONCE = 3;
const KEPT_MS = 30 * 24 * 3_600_000;
const FORGET_EVERY_MS = 3_600_000;

interface Attempt extends Wait {
  failures: number;
}

/** Runs the jobs. Owners take turns a step at a time, and so do the jobs of one owner. */
@Injectable()
export class JobRunner extends BackgroundTask {
  private readonly serving = new Map<WorkspaceUid, Promise<void>>();
  private readonly turns = new Semaphores<'all'>(STEPS_AT_ONCE);
  private forgetAt = 0;

  constructor(
    private readonly jobs: Jobs,
    private readonly actions: JobActions,
    private readonly eraser: LogEraser,
    wakeUps: WakeUps,
    log: Log,
  ) {
    super('The running of jobs', log);
    wakeUps.on('jobs', () => this.wake());
  }

  override async run(signal: AbortSignal): Promise<void> {
    await super.run(signal);
    await Promise.all(this.serving.values());
  }

  protected async step(signal: AbortSignal): Promise<number> {
    for (const owner of await this.jobs.ownersWithWork()) {
      if (this.serving.has(owner)) continue;
      const served = this.serve(owner, signal)
        // The next step begins again.
        .catch((error: unknown) => void this.faults.report(error, 'Jobs are held up'))
        .finally(() => this.serving.delete(owner));
      this.serving.set(owner, served);
    }
    if (Date.now() >= this.forgetAt) {
      await this.jobs.forgetEndedBefore(Date.now() - KEPT_MS);
      await this.eraser.forgetErasedBefore(Date.now() - KEPT_MS);
      this.forgetAt = Date.now() + FORGET_EVERY_MS;
    }
    return IDLE_MS;
  }

  private async serve(owner: WorkspaceUid, signal: AbortSignal): Promise<void> {
    let attempts = new Map<Stamp, Attempt>();
    for (let pause = PAUSE_MS.first; !signal.aborted;) {
      const open = await this.turns.during('all', () => this.jobs.open(owner));
      if (open.length === 0) return;
      const earlier = attempts;
      attempts = new Map();
      let hasMoved = false;
      for (const job of open) {
        const attempt = earlier.get(job.id) ?? { failures: 0, notBefore: 0 };
        attempts.set(job.id, attempt);
        if (signal.aborted || Date.now() < attempt.notBefore) continue;
        if (await this.turns.during('all', () => this.advance(job, attempt))) hasMoved = true;
      }
      if (!hasMoved) await sleep(pause, undefined, { signal }).catch(() => undefined);
      pause = hasMoved ? PAUSE_MS.first : Math.min(1.5 * pause, PAUSE_MS.longest);
    }
  }

  /** No error ends a job, since that would lift a ban or skip events. It waits, and the owner's others go on. */
  private async advance(job: OpenJob, attempt: Attempt): Promise<boolean> {
    try {
      const hasMoved = await this.actions.of(job).step(job, attempt);
      attempt.failures = 0;
      return hasMoved;
    } catch (error) {
      this.faults.report(error, 'A job is held up', { job: jobId(job) });
      attempt.notBefore = Date.now() + pauseAfter(error, ++attempt.failures);
      return false;
    }
  }
}
