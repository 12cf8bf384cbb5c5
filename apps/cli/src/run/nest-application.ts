import 'reflect-metadata';
import type { DynamicModule, INestApplicationContext, Provider } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Leases } from '@hookjet/broker';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Log, NestLog, TelemetryModule } from '@hookjet/telemetry';
import { loadApps, type Role } from './roles';

export interface NestOptions {
  /** One that no other live process can have. A killed predecessor's partitions come back at once. */
  readonly soleName?: string;
  /** Runs before the API listens. */
  readonly onCreated?: (app: INestApplicationContext) => Promise<void>;
}

class RootModule {}

/** Runs these apps as one Nest application, on the calling thread. */
export async function startNestApplication(
  roles: readonly Role[],
  settings: Settings,
  { soleName, onCreated }: NestOptions,
): Promise<INestApplicationContext> {
  // Providers are made before any app starts, and so before it asks for a lease.
  const naming: Provider = {
    provide: 'naming',
    inject: [Leases],
    useFactory: (leases: Leases) => soleName !== undefined && leases.claimName(soleName),
  };
  const root: DynamicModule = {
    module: RootModule,
    imports: [SettingsModule.forRoot(settings), TelemetryModule, ...(await loadApps(roles))],
    providers: [naming],
  };
  const log = new Log(settings);
  // One stray promise is no reason to drop every open attempt.
  process.on('unhandledRejection', (err) => log.error({ err }, 'A failure was not handled'));
  const options = { logger: new NestLog(log), abortOnError: false };

  if (!roles.includes('api')) {
    const app = await NestFactory.createApplicationContext(root, options);
    await onCreated?.(app);
    return app;
  }
  const { configureApi, createHttpAdapter } = await import('./apps/api.js');
  const adapter = createHttpAdapter(settings);
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, options);
  await onCreated?.(app);
  await configureApi(app);
  await app.listen(settings.httpPort, settings.host);
  return app;
}
