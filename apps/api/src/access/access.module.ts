import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { AccessControl } from './access-control';
import { Authenticator } from './authenticator';
import { ConsoleSessions } from './console-sessions';
import { KeyUses } from './key-uses';
import { Operators } from './operators';
import { Throttle } from './throttle';

@Global()
@Module({
  imports: [DiscoveryModule],
  providers: [AccessControl, Authenticator, ConsoleSessions, KeyUses, Operators, Throttle],
  exports: [AccessControl, Authenticator, ConsoleSessions, KeyUses, Operators],
})
export class AccessModule {}
