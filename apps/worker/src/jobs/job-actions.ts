import type { Job } from '@hookjet/delivery-log';
import { Injectable } from '@nestjs/common';
import { BanSteps } from './ban-steps';
import type { JobAction } from './job-action';

/** What each kind of job does. */
@Injectable()
export class JobActions {
  private readonly byKind: Record<Job['kind'], JobAction>;

  constructor(bans: BanSteps) {
    this.byKind = { erasure: bans, withdrawal: bans };
  }

  of({ kind }: Job): JobAction {
    return this.byKind[kind];
  }
}
