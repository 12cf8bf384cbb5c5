import { Module } from '@nestjs/common';
import { KeysController } from './keys.controller';
import { KeysService } from './keys.service';
import { ProducerKeysController } from './producer-keys.controller';

@Module({ controllers: [KeysController, ProducerKeysController], providers: [KeysService] })
export class KeysModule {}
