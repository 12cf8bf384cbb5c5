import { BrokerModule } from '@hookjet/broker';
import { StorageModule } from '@hookjet/storage';
import { Global, Module } from '@nestjs/common';
import { Changes } from './changes';
import { Directory } from './directory';
import { Pairing } from './pairing';

@Global()
@Module({
  imports: [BrokerModule, StorageModule],
  providers: [Directory, Changes, Pairing],
  exports: [Directory, Changes, Pairing],
})
export class DirectoryModule {}
