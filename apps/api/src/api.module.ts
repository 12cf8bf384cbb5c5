import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { EgressModule } from '@hookjet/egress';
import { StorageModule } from '@hookjet/storage';
import { Module } from '@nestjs/common';
import { AccessModule } from './access';
import { CompatModule } from './compat';
import { EndpointsModule } from './endpoints';
import { InputInterceptor, ManagementHooks, Uploads } from './http';
import { IdempotencyModule } from './idempotency';
import { ImportModule } from './import';
import { IngestModule } from './ingest';
import { KeysModule } from './keys';
import { HistoryModule } from './log';
import { PortalModule } from './portal';
import { ProfilesModule } from './profiles';
import { WorkspacesModule } from './workspaces';

@Module({
  imports: [
    BrokerModule,
    StorageModule,
    DirectoryModule,
    EgressModule,
    AccessModule,
    IdempotencyModule,
    IngestModule,
    ProfilesModule,
    WorkspacesModule,
    KeysModule,
    EndpointsModule,
    ImportModule,
    HistoryModule,
    PortalModule,
    CompatModule,
  ],
  providers: [InputInterceptor, ManagementHooks, Uploads],
})
export class ApiModule {}
