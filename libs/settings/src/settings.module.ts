import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import type { DynamicModule } from '@nestjs/common';
import { parse } from 'dotenv';
import { type Environment, SettingsError } from './definitions';
import { Settings, validateSettings } from './settings';

const ENV_FILE = '.env';

/** A file in another encoding would be read as empty, or with its values damaged. */
function hasEnvFile(file: string): boolean {
  // Python's virtual environments are often a directory of this name.
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new SettingsError([`${file} cannot be read: ${(error as Error).message}`]);
  }
  if (isUtf8(bytes) && !bytes.includes(0)) return true;
  throw new SettingsError([`${file} is not UTF-8 text: save it as UTF-8`]);
}

export class SettingsModule {
  /** The environment, over `.env`, over `defaults`. */
  static async load(defaults: Environment = {}, envFilePath = ENV_FILE): Promise<Settings> {
    const { ConfigModule, ConfigService } = await import('@nestjs/config');
    const { NestFactory } = await import('@nestjs/core');
    const config = await ConfigModule.forRoot({
      envFilePath,
      ignoreEnvFile: !hasEnvFile(envFilePath),
      // Under one key, or Nest would copy each value, secrets too, into `process.env`.
      validate: (given: Environment) => ({ hookjet: validateSettings({ ...defaults, ...given }) }),
    });
    const context = await NestFactory.createApplicationContext(config, { logger: false });
    return context.get(ConfigService).getOrThrow<Settings>('hookjet');
  }

  /** Takes them loaded, since a command first adds its ports, keys and private servers. */
  static forRoot(settings: Settings): DynamicModule {
    return {
      module: SettingsModule,
      global: true,
      providers: [{ provide: Settings, useValue: settings }],
      exports: [Settings],
    };
  }
}

/** The same parser and checks without Nest, which would double a client command's time to start. */
export function loadClientSettings(envFilePath = ENV_FILE): Settings {
  const inFile = hasEnvFile(envFilePath) ? parse(readFileSync(envFilePath)) : {};
  return validateSettings({ ...inFile, ...process.env });
}
