import { Keyring } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Global, Module } from '@nestjs/common';
import { Database } from './database';

@Global()
@Module({
  providers: [
    Database,
    {
      provide: Keyring,
      inject: [Settings],
      useFactory: (settings: Settings) =>
        new Keyring(settings.secretsKey, settings.previousSecretsKeys),
    },
  ],
  exports: [Database, Keyring],
})
export class StorageModule {}
