import { Module } from '@nestjs/common';
import { EventTypesController } from './event-types.controller';
import { ProfilesController } from './profiles.controller';

@Module({ controllers: [ProfilesController, EventTypesController] })
export class ProfilesModule {}
