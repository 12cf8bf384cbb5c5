import { BrokerModule } from '@hookjet/broker';
import { StorageModule } from '@hookjet/storage';
import { Global, Module } from '@nestjs/common';
import { Changes } from './changes';
import { Directory } from './directory';

@Global()
@Module({
  imports: [BrokerModule, StorageModule],
  providers: [Directory, Changes],
  exports: [Directory, Changes],
})
export class DirectoryModule {}
