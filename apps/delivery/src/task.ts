import type { Work } from '@hookjet/broker';
import type { Job } from '@hookjet/records';
import type { Capacity, Cohort } from './capacity';

/** What a task came from, which is acked once the task has been recorded or queued. */
export interface Source {
  /** Present for a message of the endpoint's own queue. */
  readonly work?: Work;
  done(): void;
}

/** A job in memory. It ends in exactly one of `finish`, `defer` and `abandon`. */
export class Task {
  readonly arrivedAt = Date.now();
  readonly bytes: number;
  private cohort?: Cohort;

  constructor(
    public job: Job,
    private readonly source: Source,
    private readonly capacity: Capacity,
  ) {
    this.bytes = job.body.length;
    this.cohort = capacity.enter(this.bytes, !this.queued);
  }

  get queued(): boolean {
    return this.source.work !== undefined;
  }

  /** It needs no connection any more, so another job can have its place among the new ones. */
  answered(): void {
    this.capacity.retire(this.cohort);
    this.cohort = undefined;
  }

  finish(): void {
    this.abandon();
    this.source.done();
  }

  defer(until: number): void {
    this.abandon();
    this.source.work?.defer(until);
  }

  /** Leaves it unacked, for the next owner. */
  abandon(): void {
    this.capacity.leave(this.bytes, this.cohort);
  }
}

/** A pack is acked when the last of its jobs is done. */
export function packSource(work: Work, jobs: number): Source {
  let left = jobs;
  return {
    done: () => {
      if (--left === 0) work.ack();
    },
  };
}
