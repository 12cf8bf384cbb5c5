import type { NextStep } from '@hookjet/policy';
import type { Attempt, DeadReason, DeliveryUpdate, Job, Progress } from '@hookjet/records';
import type { Assignment } from './assignment';
import type { EndpointQueue } from './endpoint-queue';
import type { Task } from './task';

/**
 * Every way in which one endpoint's task can end. Each writes the next record before the task's
 * own message is acked, and leaves that message to the next owner if the lease ends first.
 */
export class Settlements {
  /** Writes that are not yet confirmed. */
  unconfirmed = 0;

  constructor(
    private readonly assignment: Assignment,
    private readonly queue: () => EndpointQueue,
  ) {}

  /** Its endpoint is gone, with its log, or a manual retry has taken its place. */
  drop(task: Task): void {
    task.finish();
  }

  cancel(task: Task): void {
    const { delivery, progress } = task.job;
    const { metrics, streams } = this.assignment.engine;
    metrics.cancelled.inc();
    const update = { delivery, state: 'cancelled', attemptCount: progress.attempt - 1 } as const;
    this.finishAfter(task, streams.facts.record(update));
  }

  giveUp(task: Task, deadReason: DeadReason, attempt?: Attempt): void {
    const { delivery, progress } = task.job;
    const { metrics, streams } = this.assignment.engine;
    metrics.dead.inc({ reason: deadReason });
    const attemptCount = attempt?.number ?? progress.attempt - 1;
    const update = { delivery, state: 'dead', attemptCount, deadReason, attempt } as const;
    this.finishAfter(task, streams.facts.record(update));
  }

  /** Moves a task from its pack to the endpoint's queue. */
  enqueue(task: Task, inOrder: boolean): void {
    if (this.overflows(task)) this.giveUp(task, 'backlog_full');
    else this.finishAfter(task, this.queue().add(task.job, { inOrder }));
  }

  attempted(task: Task, attempt: Attempt, next: NextStep): void {
    const { facts } = this.assignment.engine.streams;
    const { job } = task;
    if (next.kind === 'dead') return this.giveUp(task, next.reason, attempt);
    if (next.kind === 'succeeded') {
      const { delivery } = job;
      const update = {
        delivery,
        state: 'succeeded',
        attemptCount: attempt.number,
        attempt,
      } as const;
      return this.finishAfter(task, facts.record(update));
    }
    if (this.overflows(task)) return this.giveUp(task, 'backlog_full', attempt);
    const recorded = facts.record(failure(job, attempt, next.progress));
    const retry = { ...job, progress: next.progress, manual: undefined };
    const queued = this.queue().add(retry, { replaces: task.queued });
    this.finishAfter(task, Promise.all([recorded, queued]));
  }

  /** The task stays at the head of its ordered queue. */
  failedInPlace({ job }: Task, attempt: Attempt, progress: Progress): void {
    const { engine, runs } = this.assignment;
    this.track(engine.streams.facts.record(failure(job, attempt, progress)));
    this.track(runs.retryInPlace(job, progress));
  }

  hasten(task: Task): void {
    this.track(this.assignment.runs.hasten(task.job), task);
  }

  /** Keeps a clean stop waiting for `write`, and finishes `task` when it is confirmed. */
  track(write: Promise<unknown>, task?: Task): void {
    this.unconfirmed++;
    write.then(
      () => {
        this.unconfirmed--;
        if (this.assignment.lease.valid()) task?.finish();
        else task?.abandon();
      },
      (error: unknown) => {
        this.unconfirmed--;
        this.assignment.engine.faults.report(error, 'a delivery waits for the next owner');
        task?.abandon();
      },
    );
  }

  private finishAfter(task: Task, write: Promise<unknown>): void {
    if (task.queued) this.assignment.runs.leavePlace(task.job);
    this.track(write, task);
  }

  /** A queued task's retry only replaces it, so it is always let in. */
  private overflows(task: Task): boolean {
    return !task.queued && !this.queue().size.hasRoomFor(task.bytes);
  }
}

function failure({ delivery }: Job, attempt: Attempt, { dueAt }: Progress): DeliveryUpdate {
  return { delivery, state: 'failed', attemptCount: attempt.number, nextAttemptAt: dueAt, attempt };
}
