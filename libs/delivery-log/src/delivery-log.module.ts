import { Broker, BrokerModule } from '@hookjet/broker';
import { systemClock } from '@hookjet/clock';
import { DirectoryModule } from '@hookjet/directory';
import { StorageModule } from '@hookjet/storage';
import { Global, Module } from '@nestjs/common';
import { Arrivals } from './jobs/arrivals';
import { ExpiredEvents } from './jobs/expired-events';
import { Hastenings } from './jobs/hastenings';
import { Jobs } from './jobs/jobs';
import { MissedDeliveries } from './jobs/missed-deliveries';
import { Recoveries } from './jobs/recoveries';
import { ReplayLog } from './jobs/replay-log';
import { ReplayWalk } from './jobs/replay-walk';
import { SelectedEvents } from './jobs/selected-events';
import { WaitingRetries } from './jobs/waiting-retries';
import { Withdrawals } from './jobs/withdrawals';
import { CatchUp } from './reading/catch-up';
import { Counts } from './reading/counts';
import { DeliveryQueries } from './reading/delivery-queries';
import { EarlierEvents } from './reading/earlier-events';
import { EndpointHealth } from './reading/endpoint-health';
import { EventQueries } from './reading/event-queries';
import { SetAsideList } from './reading/set-aside-list';
import { Totals } from './reading/totals';
import { Usage } from './reading/usage';
import { EventStates } from './resending/event-states';
import { FirstAttempts } from './resending/first-attempts';
import { UnfinishedDeliveries } from './resending/unfinished';
import { WaitingDeliveries } from './resending/waiting';
import { Expiry } from './retention/expiry';
import { LogEraser } from './retention/log-eraser';
import { ScrubRounds } from './retention/scrub-rounds';
import { LogPool } from './tables/log-pool';
import { Backfills } from './writing/backfills';
import { FoldWriter } from './writing/fold-writer';
import { LogMender } from './writing/log-mender';
import { Outbox } from './writing/outbox';

const replayWalk = {
  provide: ReplayWalk,
  inject: [ReplayLog, Broker],
  useFactory: (log: ReplayLog, connection: Broker): ReplayWalk =>
    new ReplayWalk({ log, connection, clock: systemClock }),
};

const services = [
  Arrivals,
  Backfills,
  CatchUp,
  Counts,
  DeliveryQueries,
  EarlierEvents,
  EndpointHealth,
  EventQueries,
  EventStates,
  ExpiredEvents,
  Expiry,
  FirstAttempts,
  FoldWriter,
  Hastenings,
  Jobs,
  LogEraser,
  LogMender,
  LogPool,
  MissedDeliveries,
  Outbox,
  Recoveries,
  ReplayLog,
  replayWalk,
  ScrubRounds,
  SelectedEvents,
  SetAsideList,
  Totals,
  UnfinishedDeliveries,
  Usage,
  WaitingDeliveries,
  WaitingRetries,
  Withdrawals,
];

/** The log's tables and every query of them. It starts nothing by itself. */
@Global()
@Module({
  imports: [BrokerModule, StorageModule, DirectoryModule],
  providers: services,
  exports: services,
})
export class DeliveryLogModule {}
