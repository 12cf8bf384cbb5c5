import { Module } from '@nestjs/common';
import { LogModule } from '../log/log.module';
import { Outbox } from '../notices/outbox';
import { Departures } from './departures';
import { UsersController } from './users.controller';
import { UsersService } from './users.service';
import { WorkspacesController } from './workspaces.controller';
import { WorkspacesService } from './workspaces.service';

@Module({
  imports: [LogModule],
  controllers: [WorkspacesController, UsersController],
  providers: [WorkspacesService, UsersService, Departures, Outbox],
})
export class WorkspacesModule {}
