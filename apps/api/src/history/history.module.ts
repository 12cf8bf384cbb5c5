import { BanFinder } from '@hookjet/delivery-log';
import { Module } from '@nestjs/common';
import { BackOffs } from './back-offs';
import { DeliveriesController } from './deliveries.controller';
import { DeliveriesService } from './deliveries.service';
import { DeliveryStats } from './delivery-stats';
import { EventsController } from './events.controller';
import { EventsService } from './events.service';
import { Visibility } from './visibility';
import { WithdrawnEvents } from './withdrawn-events';

const services = [DeliveriesService, Visibility, WithdrawnEvents];

/** The routes that read the delivery log. */
@Module({
  controllers: [DeliveriesController, EventsController],
  providers: [...services, BackOffs, BanFinder, DeliveryStats, EventsService],
  exports: services,
})
export class HistoryModule {}
