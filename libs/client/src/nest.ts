import { ConfigurableModuleBuilder, Module } from '@nestjs/common';
import { type ClientOptions, HookjetClient } from './client';

const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } =
  new ConfigurableModuleBuilder<ClientOptions>({ moduleName: 'Hookjet' })
    .setClassMethodName('forRoot')
    .setExtras({ isGlobal: true }, (module, { isGlobal }) => ({ ...module, global: isGlobal }))
    .build();

/** Provides a `HookjetClient` to every module, or with `isGlobal: false` to its importer alone. */
@Module({
  providers: [
    {
      provide: HookjetClient,
      inject: [MODULE_OPTIONS_TOKEN],
      useFactory: (options: ClientOptions) => new HookjetClient(options),
    },
  ],
  exports: [HookjetClient],
})
export class HookjetModule extends ConfigurableModuleClass {}
