import { Global, Module } from '@nestjs/common';
import { SharedLimits } from './shared-limits';

@Global()
@Module({ providers: [SharedLimits], exports: [SharedLimits] })
export class LimitsModule {}
