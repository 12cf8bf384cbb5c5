import type { DynamicModule } from '@nestjs/common';
import { Settings } from './settings';

export class SettingsModule {
  /** Loads Nest only when called: client commands read settings too, and must start fast. */
  static async forRoot(settings: Settings): Promise<DynamicModule> {
    const { ConfigModule, registerAs } = await import('@nestjs/config');
    const namespace = registerAs('hookjet', () => settings);
    return {
      module: SettingsModule,
      global: true,
      imports: [ConfigModule.forFeature(namespace)],
      providers: [{ provide: Settings, useExisting: namespace.KEY }],
      exports: [Settings],
    };
  }
}
