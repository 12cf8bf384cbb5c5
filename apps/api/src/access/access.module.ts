import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { AccessControl } from './access-control';
import { Authenticator } from './authenticator';

@Global()
@Module({
  imports: [DiscoveryModule],
  providers: [AccessControl, Authenticator],
  exports: [AccessControl, Authenticator],
})
export class AccessModule {}
