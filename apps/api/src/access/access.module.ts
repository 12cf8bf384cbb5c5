import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { AccessControl } from './access-control';
import { Authenticator } from './authenticator';
import { Throttle } from './throttle';

@Global()
@Module({
  imports: [DiscoveryModule],
  providers: [AccessControl, Authenticator, Throttle],
  exports: [AccessControl, Authenticator],
})
export class AccessModule {}
