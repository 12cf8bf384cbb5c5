import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints';
import { HistoryModule, LogModule } from '../log';
import { ProviderFilter } from './provider-filter';
import { CONTROLLERS } from './providers';

/** Providers' own management routes. They only translate to and from the services behind `/v1`. */
@Module({
  imports: [EndpointsModule, HistoryModule, LogModule],
  controllers: CONTROLLERS,
  providers: [ProviderFilter],
})
export class CompatModule {}
