import { DeliveryLogModule } from '@hookjet/delivery-log';
import { Module } from '@nestjs/common';
import { BanSteps } from './jobs/ban-steps';
import { Erasure } from './jobs/erasure';
import { HistoryWalk } from './jobs/history-walk';
import { JobActions } from './jobs/job-actions';
import { JobRunner } from './jobs/job-runner';
import { RecoveryAction } from './jobs/recovery-action';
import { REPLAY_PROVIDERS } from './jobs/replay-providers';
import { RetryWaiting } from './jobs/retry-waiting';
import { Withdrawal } from './jobs/withdrawal';
import { Disabler } from './notices/disabler';
import { Mailer } from './notices/mailer';
import { OperationalEvents } from './notices/operational-events';
import { Backfiller } from './projection/backfiller';
import { Projector } from './projection/projector';
import { Rollups } from './projection/rollups';
import { DroppedDeliveries } from './recovery/dropped-deliveries';
import { Audits } from './recovery/audits';
import { LostDeliveries } from './recovery/lost-deliveries';
import { ExpireHistory } from './retention/expire-history';
import { HistoryMetrics } from './retention/history-metrics';
import { LogProgress } from './retention/log-progress';
import { MakeRoom } from './retention/make-room';
import { Retention } from './retention/retention';
import { SettledTime } from './retention/settled-time';
import { ScrubSteps } from './scrubbing/scrub-steps';
import { Scrubbing } from './scrubbing/scrubbing';
import { Worker } from './worker';

/** The work that no request waits for. */
@Module({
  imports: [DeliveryLogModule],
  providers: [
    Worker,
    Projector,
    Backfiller,
    Rollups,
    Retention,
    SettledTime,
    ExpireHistory,
    HistoryMetrics,
    LogProgress,
    MakeRoom,
    Scrubbing,
    ScrubSteps,
    JobRunner,
    JobActions,
    RecoveryAction,
    BanSteps,
    HistoryWalk,
    Erasure,
    ...REPLAY_PROVIDERS,
    RetryWaiting,
    Withdrawal,
    LostDeliveries,
    DroppedDeliveries,
    Audits,
    Disabler,
    Mailer,
    OperationalEvents,
  ],
})
export class WorkerModule {}
