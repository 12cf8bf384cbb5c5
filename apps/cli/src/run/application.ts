import 'reflect-metadata';
import { Broker, Leases } from '@hookjet/broker';
import type { Settings } from '@hookjet/settings';
import { Log, OpsServer, Readiness } from '@hookjet/telemetry';
import { addressOf } from './listening';
import { startNestApplication } from './nest-application';
import type { Role } from './roles';
import type { AppThread } from './threads/app-thread';
import { tuneCollector } from './tune-collector';
import { watchWrites, type WriteHealth } from './write-health';

/** After the drain's own deadline, this long is left for closing connections. */
const CLOSING_MS = 5000;

/** The apps of the process, on all its threads. */
export interface Application {
  /** Aborts when a stop has no more use for NATS. */
  readonly closed: AbortSignal;
  /** Resolves to the names of what is not ready yet. */
  missing(): Promise<string[]>;
  /** One for each thread. */
  writeHealth(): Promise<WriteHealth[]>;
  stop(): Promise<void>;
}

/** Runs `roles` on the main thread and then starts the other `threads`, with one ops port for all. */
export async function startApplication(
  roles: Role[],
  settings: Settings,
  { soleName, threads = [] }: { soleName?: string; threads?: AppThread[] } = {},
): Promise<Application> {
  const log = new Log(settings);
  const app = await startNestApplication(roles, settings, {
    soleName,
    onCreated: (created) => created.get(OpsServer).listen(threads),
  });
  await Promise.all(threads.map((thread) => thread.start(settings, soleName)));
  tuneCollector();
  // Every app drains at the same step of the stop, and the API serves until all have.
  for (const thread of threads) app.get(Leases).handOverWith(thread);

  const readiness = app.get(Readiness);
  readiness.enter('running');
  const ports: Record<string, number> = roles.includes('api')
    ? { http: settings.httpPort, grpc: settings.grpcPort }
    : {};
  const addresses = Object.entries({ ...ports, ops: settings.opsPort }).map(
    ([name, port]) => [name, addressOf(settings, port)] as const,
  );
  const apps = [...roles, ...threads.flatMap((thread) => thread.roles)];
  log.info(
    { apps, threads: 1 + threads.length, ...Object.fromEntries(addresses) },
    'Hookjet has started',
  );

  const broker = app.get(Broker);
  const ownWrites = watchWrites(broker);
  return {
    closed: broker.closed,
    missing: () => readiness.missing(threads),
    async writeHealth(): Promise<WriteHealth[]> {
      return [ownWrites(), ...(await Promise.all(threads.map((each) => each.writeHealth())))];
    },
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
