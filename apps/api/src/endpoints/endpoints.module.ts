import { Module } from '@nestjs/common';
import { AuditController } from '../audit';
import { LogModule } from '../log/log.module';
import { Drafter } from './draft';
import { EndpointChecks } from './endpoint-checks';
import { EndpointCreator } from './endpoint-creator';
import { EndpointFinder } from './endpoint-finder';
import { EndpointPresenter } from './endpoint-presenter';
import { EndpointSecretsService } from './endpoint-secrets.service';
import { EndpointsController } from './endpoints.controller';
import { EndpointsService } from './endpoints.service';
import { ResealController } from './reseal.controller';
import { Resealer } from './resealer';

const services = [
  Drafter,
  EndpointCreator,
  EndpointFinder,
  EndpointPresenter,
  EndpointSecretsService,
  EndpointsService,
];

@Module({
  imports: [LogModule],
  controllers: [EndpointsController, AuditController, ResealController],
  providers: [...services, EndpointChecks, Resealer],
  exports: services,
})
export class EndpointsModule {}
