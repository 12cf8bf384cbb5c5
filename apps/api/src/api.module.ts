import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { EgressModule } from '@hookjet/egress';
import { StorageModule } from '@hookjet/storage';
import { Module } from '@nestjs/common';
import { AccessModule } from './access';
import { ManagementHooks, ProblemFilter } from './http';
import { IngestModule } from './ingest';
import { HistoryModule } from './log';
import { PortalModule } from './portal';

@Module({
  imports: [
    BrokerModule,
    StorageModule,
    DirectoryModule,
    EgressModule,
    AccessModule,
    IngestModule,
    HistoryModule,
    PortalModule,
  ],
  providers: [ManagementHooks, ProblemFilter],
})
export class ApiModule {}
