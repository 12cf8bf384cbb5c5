import { Module } from '@nestjs/common';
import { ManagementModule } from '../management';
import { SourcesModule } from '../sources';
import { Accounts } from './accounts';
import { Applier } from './applier';
import { ApplyController } from './apply.controller';

@Module({
  imports: [ManagementModule, SourcesModule],
  controllers: [ApplyController],
  providers: [Accounts, Applier],
})
export class ApplyModule {}
