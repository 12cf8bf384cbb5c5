import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { StorageModule } from '@hookjet/storage';
import { Module } from '@nestjs/common';
import { FanoutMetrics } from './fanout-metrics';
import { FanoutService } from './fanout.service';
import { Router } from './router';
import { Streams } from './streams';
import { Surge } from './surge';

@Module({
  imports: [BrokerModule, StorageModule, DirectoryModule],
  providers: [FanoutMetrics, FanoutService, Router, Streams, Surge],
})
export class FanoutModule {}
