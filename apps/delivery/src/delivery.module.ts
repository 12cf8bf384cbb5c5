import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { EgressModule } from '@hookjet/egress';
import { StorageModule } from '@hookjet/storage';
import { Module } from '@nestjs/common';
import { Attempter } from './attempter';
import { Capacity } from './capacity';
import { DeliveryMetrics } from './delivery-metrics';
import { DeliveryService } from './delivery.service';
import { Engine, Streams } from './engine';
import { FactRecorder } from './fact-recorder';

@Module({
  imports: [BrokerModule, StorageModule, DirectoryModule, EgressModule],
  providers: [Attempter, Capacity, DeliveryMetrics, DeliveryService, Engine, FactRecorder, Streams],
})
export class DeliveryModule {}
