import type { Job } from '@hookjet/delivery-log';
import { Injectable } from '@nestjs/common';
import { BanSteps } from './ban-steps';
import type { JobAction } from './job-action';
import { RecoveryAction } from './recovery-action';
import { Replay } from './replay';
import { RetryWaiting } from './retry-waiting';

/** What each kind of job does. */
@Injectable()
export class JobActions {
  private readonly byKind: Record<Job['kind'], JobAction>;

  constructor(
    bans: BanSteps,
    recovery: RecoveryAction,
    replay: Replay,
    retryWaiting: RetryWaiting,
  ) {
    this.byKind = {
      erasure: bans,
      withdrawal: bans,
      recovery,
      replay,
      retry_waiting: retryWaiting,
    };
  }

  of({ kind }: Job): JobAction {
    return this.byKind[kind];
  }
}
