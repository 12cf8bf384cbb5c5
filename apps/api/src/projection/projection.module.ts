import { Module } from '@nestjs/common';
import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { StorageModule } from '@hookjet/storage';
import { Outbox } from '../notices/outbox';
import { Expiry } from '../retention/expiry';
import { FoldWriter } from './fold-writer';
import { Projector } from './projector';

/** Starts nothing by itself, so that a rebuild can use it without sending anything. */
@Module({
  imports: [BrokerModule, StorageModule, DirectoryModule],
  providers: [Projector, FoldWriter, Expiry, Outbox],
  exports: [Projector, Expiry, Outbox],
})
export class ProjectionModule {}
