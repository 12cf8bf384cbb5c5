import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints';
import { Disabler } from '../notices/disabler';
import { Mailer } from '../notices/mailer';
import { OperationalEvents } from '../notices/operational-events';
import { ProjectionModule } from '../projection/projection.module';
import { RecoveriesService } from '../resend/recoveries.service';
import { RecoveryRunner } from '../resend/recovery-runner';
import { ResendController } from '../resend/resend.controller';
import { ResendService } from '../resend/resend.service';
import { StrayDeliveries } from '../resend/stray-deliveries';
import { TestSender } from '../resend/test-sender';
import { MakeRoom } from '../retention/make-room';
import { Retention } from '../retention/retention';
import { SetAsideRetrier } from '../set-aside/set-aside-retrier';
import { SetAsideController } from '../set-aside/set-aside.controller';
import { LogHealth } from '../status/log-health';
import { StatusController } from '../status/status.controller';
import { CatchUp } from './catch-up';
import { DeliveriesController } from './deliveries.controller';
import { DeliveriesService } from './deliveries.service';
import { Holds } from './holds';
import { DeliveryStats } from './delivery-stats';
import { EventsController } from './events.controller';
import { EventsService } from './events.service';
import { LogKeeper } from './log-keeper';
import { LogModule } from './log.module';
import { LostDeliveries } from './lost-deliveries';
import { Sights } from './sight';

const services = [DeliveriesService, EventsService, ResendService, TestSender, RecoveriesService];
const workers = [
  LogKeeper,
  Retention,
  MakeRoom,
  RecoveryRunner,
  Disabler,
  Mailer,
  OperationalEvents,
  LostDeliveries,
  StrayDeliveries,
];

/** The routes that read the log or send from it, and the workers that keep it. */
@Module({
  imports: [LogModule, ProjectionModule, EndpointsModule],
  controllers: [
    DeliveriesController,
    EventsController,
    ResendController,
    StatusController,
    SetAsideController,
  ],
  providers: [
    Holds,
    ...services,
    ...workers,
    Sights,
    CatchUp,
    DeliveryStats,
    LogHealth,
    SetAsideRetrier,
  ],
  exports: services,
})
export class HistoryModule {}
