import type { HaveArrived, OpenJob } from '@hookjet/delivery-log';

/** What a job waits for, from one step to the next. After a restart it waits afresh. */
export interface Wait {
  /** It has no step before this time. */
  notBefore: number;
  /** The pass that `haveArrived` was made for. */
  pass?: number;
  haveArrived?: HaveArrived;
}

/** What one kind of job does. */
export interface JobAction<Cursor extends object = object> {
  /**
   * One short step, which ends by storing the cursor and may be repeated after a crash. False if it
   * can only wait. A job has steps until it is closed, even once it is cancelled or has failed.
   */
  step(job: OpenJob<Cursor>, wait: Wait): Promise<boolean>;
}
