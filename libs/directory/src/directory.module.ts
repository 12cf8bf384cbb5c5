import { BrokerModule } from '@hookjet/broker';
import { StorageModule } from '@hookjet/storage';
import { Global, Module } from '@nestjs/common';
import { Changes } from './changes';
import { Directory } from './directory';
import { EarlierRouting } from './earlier-routing';
import { Pairing } from './pairing';

@Global()
@Module({
  imports: [BrokerModule, StorageModule],
  providers: [Directory, Changes, Pairing, EarlierRouting],
  exports: [Directory, Changes, Pairing, EarlierRouting],
})
export class DirectoryModule {}
