import { BrokerModule } from '@hookjet/broker';
import { DeliveryLogModule } from '@hookjet/delivery-log';
import { DirectoryModule } from '@hookjet/directory';
import { EgressModule } from '@hookjet/egress';
import { SenderModule } from '@hookjet/sender';
import { StorageModule } from '@hookjet/storage';
import { type INestApplication, Module } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { OpenAPIObject } from '@nestjs/swagger';
import { AccessControl, AccessModule } from './access';
import { ApplyModule } from './apply';
import { CompatModule, ProviderFilter } from './compat';
import { ConsoleModule } from './console';
import { HistoryModule } from './history';
import {
  buildOpenApi,
  InputInterceptor,
  InputPipe,
  ManagementHooks,
  OPENAPI_PATHS,
  serveOpenApi,
  Uploads,
} from './http';
import { IdempotencyInterceptor, IdempotencyModule } from './idempotency';
import { configureIngest, describeIngest, EventRoutes, IngestModule } from './ingest';
import { JobsModule } from './jobs';
import { LimitsModule } from './limits';
import { describeProfiles, ManagementModule } from './management';
import { OperationsModule } from './operations';
import { OverviewModule } from './overview';
import { PortalModule } from './portal';
import { RefusalsModule } from './refusals';
import { ResendModule } from './resend';
import { SourcesModule } from './sources';

@Module({
  imports: [
    BrokerModule,
    StorageModule,
    DirectoryModule,
    DeliveryLogModule,
    EgressModule,
    SenderModule,
    LimitsModule,
    AccessModule,
    IdempotencyModule,
    IngestModule,
    SourcesModule,
    RefusalsModule,
    ManagementModule,
    HistoryModule,
    ResendModule,
    JobsModule,
    OperationsModule,
    OverviewModule,
    ApplyModule,
    PortalModule,
    ConsoleModule,
    CompatModule,
  ],
  providers: [InputInterceptor, ManagementHooks, Uploads],
})
export class ApiModule {}

export const describeApi = (app: INestApplication): OpenAPIObject =>
  buildOpenApi(app, describeIngest, describeProfiles);

/** Call it before the application is initialised. */
export async function configureApi(app: NestFastifyApplication): Promise<void> {
  app.useGlobalInterceptors(app.get(InputInterceptor), app.get(IdempotencyInterceptor));
  app.useGlobalPipes(new InputPipe());
  app.useGlobalFilters(app.get(ProviderFilter));

  const fastify = app.getHttpAdapter().getInstance();
  const access = app.get(AccessControl);
  access.attach(fastify, app.get(EventRoutes).admitProducers(fastify));
  app.get(ManagementHooks).attach(fastify);

  access.letAnyoneRead(...Object.values(OPENAPI_PATHS));
  serveOpenApi(app, () => describeApi(app));
  await configureIngest(app);
}
