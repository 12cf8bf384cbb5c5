import type { Work } from '@hookjet/broker';
import type { Job } from '@hookjet/records';
import type { Capacity, Cohort } from './capacity';

/** What a task came from, which is acked once the task has been recorded or queued. */
export interface Source {
  /** Present for a message of the endpoint's own queue. */
  readonly work?: Work;
  done(): void;
}

/** A job in memory. It ends with the first call of `finish`, `defer` or `abandon`. */
export class Task {
  readonly arrivedAt = Date.now();
  readonly bytes: number;
  private cohort?: Cohort;
  private ended = false;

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

  /** Its place in the endpoint's queue; 0 while it is in a pack. */
  get sequence(): number {
    return this.source.work?.sequence ?? 0;
  }

  /** It needs no connection any more, so another job can have its place among the new ones. */
  answered(): void {
    this.capacity.retire(this.cohort);
    this.cohort = undefined;
  }

  finish(): void {
    if (this.abandon()) this.source.done();
  }

  defer(until: number): void {
    if (this.abandon()) this.source.work?.defer(until);
  }

  /** Leaves it unacked, for the next owner. False if it had ended already. */
  abandon(): boolean {
    if (this.ended) return false;
    this.capacity.leave(this.bytes, this.cohort);
    this.cohort = undefined;
    return (this.ended = true);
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
