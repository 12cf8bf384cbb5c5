import { type Job, Withdrawals } from '@hookjet/delivery-log';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { BanAction, Pass } from './ban-action';

/** An attempt may start for a second after the answer, and is in FACTS a second after it starts. */
const LAST_ATTEMPT_MS = 2000;

@Injectable()
export class Withdrawal implements BanAction {
  readonly passes: readonly Pass[] = [
    // What is in the log already does not wait for a fan-out that is behind.
    { awaitsArrivals: false },
    // It begins late, so that the report of a completed job has every attempt that was answered at once.
    { awaitsArrivals: true, notWithin: LAST_ATTEMPT_MS },
    // What fan-out dropped under the ban has no delivery to recover, so it is withdrawn even after a cancel.
    { awaitsArrivals: true, clearsUp: true, outcome: 'withdrawn' },
  ];
  readonly auditedAs = 'events.withdrawn';

  constructor(private readonly withdrawals: Withdrawals) {}

  perform(workspace: WorkspaceUid, events: readonly Stamp[], job: Job): Promise<void> {
    return this.withdrawals.withdraw(workspace, events, job);
  }
}
