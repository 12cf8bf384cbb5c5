import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { StorageModule } from '@hookjet/storage';
import { Global, Module } from '@nestjs/common';
import { Arrivals } from './jobs/arrivals';
import { ExpiredEvents } from './jobs/expired-events';
import { Jobs } from './jobs/jobs';
import { SelectedEvents } from './jobs/selected-events';
import { CatchUp } from './reading/catch-up';
import { Counts } from './reading/counts';
import { DeliveryQueries } from './reading/delivery-queries';
import { EarlierEvents } from './reading/earlier-events';
import { EventQueries } from './reading/event-queries';
import { SetAsideList } from './reading/set-aside-list';
import { EventStates } from './resending/event-states';
import { Recoveries } from './resending/recoveries';
import { UnfinishedDeliveries } from './resending/unfinished';
import { WaitingDeliveries } from './resending/waiting';
import { Expiry } from './retention/expiry';
import { LogEraser } from './retention/log-eraser';
import { ScrubRounds } from './retention/scrub-rounds';
import { LogPool } from './tables/log-pool';
import { FoldWriter } from './writing/fold-writer';
import { LogMender } from './writing/log-mender';
import { Outbox } from './writing/outbox';

const services = [
  Arrivals,
  CatchUp,
  Counts,
  DeliveryQueries,
  EarlierEvents,
  EventQueries,
  EventStates,
  ExpiredEvents,
  Expiry,
  FoldWriter,
  Jobs,
  LogEraser,
  LogMender,
  LogPool,
  Outbox,
  Recoveries,
  ScrubRounds,
  SelectedEvents,
  SetAsideList,
  UnfinishedDeliveries,
  WaitingDeliveries,
];

/** The log's tables and every query of them. It starts nothing by itself. */
@Global()
@Module({
  imports: [BrokerModule, StorageModule, DirectoryModule],
  providers: services,
  exports: services,
})
export class DeliveryLogModule {}
