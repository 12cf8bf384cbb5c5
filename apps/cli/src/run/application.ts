import 'reflect-metadata';
import type { DynamicModule, INestApplicationContext, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Broker, Leases } from '@hookjet/broker';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Log, NestLog, OpsServer, Readiness, TelemetryModule } from '@hookjet/telemetry';
import { addressOf } from './listening';

export type Role = 'api' | 'worker' | 'fanout' | 'delivery';

/** After the drain's own deadline, this long is left for closing connections. */
const CLOSING_MS = 5000;

/** Each is loaded only where it runs, through a file of ours: `import()` cannot take an alias. */
const MODULES: Record<Role, () => Promise<Type>> = {
  api: async () => (await import('./apps/api.js')).ApiModule,
  worker: async () => (await import('./apps/worker.js')).WorkerModule,
  fanout: async () => (await import('./apps/fanout.js')).FanoutModule,
  delivery: async () => (await import('./apps/delivery.js')).DeliveryModule,
};

class RootModule {}

export interface Application {
  readonly broker: Broker;
  /** Resolves to the names of what is not ready yet. */
  missing(): Promise<string[]>;
  stop(): Promise<void>;
}

/**
 * Runs these apps as one Nest application. `soleName` is one that no other live process can have,
 * which lets it take back a killed predecessor's partitions at once.
 */
export async function startApplication(
  roles: Role[],
  settings: Settings,
  soleName?: string,
): Promise<Application> {
  const apps = await Promise.all(roles.map((role) => MODULES[role]()));
  const root: DynamicModule = {
    module: RootModule,
    imports: [SettingsModule.forRoot(settings), TelemetryModule, ...apps],
  };
  const log = new Log(settings);
  // One stray promise is no reason to drop every open attempt.
  process.on('unhandledRejection', (err) => log.error({ err }, 'A failure was not handled'));

  const servesApi = roles.includes('api');
  const app = await (servesApi
    ? startWithHttp(root, settings, log, soleName)
    : startWithoutHttp(root, log));
  const readiness = app.get(Readiness);
  readiness.enter('running');
  const ports: Record<string, number> = servesApi
    ? { http: settings.httpPort, grpc: settings.grpcPort }
    : {};
  const addresses = Object.entries({ ...ports, ops: settings.opsPort }).map(
    ([name, port]) => [name, addressOf(settings, port)] as const,
  );
  log.info({ apps: roles, ...Object.fromEntries(addresses) }, 'Hookjet has started');

  return {
    broker: app.get(Broker),
    missing: () => readiness.missing(),
    async stop(): Promise<void> {
      log.info('Hookjet is stopping');
      readiness.enter('stopping');
      const ops = app.get(OpsServer);
      const deadline = setTimeout(() => {
        log.error('The stop took too long; unfinished work will be taken up again');
        process.exit(1);
      }, settings.stopTimeout + CLOSING_MS);
      await app.close();
      clearTimeout(deadline);
      ops.close();
      log.info('Hookjet has stopped');
    },
  };
}

async function startWithHttp(
  root: DynamicModule,
  settings: Settings,
  log: Log,
  soleName: string | undefined,
): Promise<INestApplicationContext> {
  const { configureApi, createHttpAdapter } = await import('./apps/api.js');
  const app = await NestFactory.create<NestFastifyApplication>(root, createHttpAdapter(settings), {
    logger: new NestLog(log),
    abortOnError: false,
  });
  if (soleName !== undefined) app.get(Leases).claimName(soleName);
  await app.get(OpsServer).listen();
  await configureApi(app);
  await app.listen(settings.httpPort, settings.host);
  return app;
}

async function startWithoutHttp(root: DynamicModule, log: Log): Promise<INestApplicationContext> {
  const app = await NestFactory.createApplicationContext(root, {
    logger: new NestLog(log),
    abortOnError: false,
  });
  await app.get(OpsServer).listen();
  return app;
}
