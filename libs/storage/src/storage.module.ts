import { Keyring } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Global, Module } from '@nestjs/common';
import { Database } from './database';
import { RefusalQueries } from './refusals/refusal-queries';
import { RefusalWriter } from './refusals/refusal-writer';

@Global()
@Module({
  providers: [
    Database,
    RefusalQueries,
    RefusalWriter,
    {
      provide: Keyring,
      inject: [Settings],
      useFactory: (settings: Settings) =>
        new Keyring(settings.secretsKey, settings.previousSecretsKeys),
    },
  ],
  exports: [Database, Keyring, RefusalQueries, RefusalWriter],
})
export class StorageModule {}
