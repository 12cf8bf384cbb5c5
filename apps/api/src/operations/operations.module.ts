import { Module } from '@nestjs/common';
import { RefusalsModule } from '../refusals';
import { SourcesModule } from '../sources';
import { LogHealth } from './log-health';
import { SetAsideRetrier } from './set-aside-retrier';
import { SetAsideController } from './set-aside.controller';
import { StatusController } from './status.controller';
import { SuspensionController } from './suspension.controller';

/** How the installation is doing, its suspension, and what it has set aside. */
@Module({
  imports: [RefusalsModule, SourcesModule],
  controllers: [StatusController, SuspensionController, SetAsideController],
  providers: [LogHealth, SetAsideRetrier],
})
export class OperationsModule {}
