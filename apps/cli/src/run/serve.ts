import { setTimeout as sleep } from 'node:timers/promises';
import { findFaultOfServer } from '@hookjet/broker';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { findNamespaceInUse } from '@hookjet/storage';
import { Failure } from '../failure';
import { startApplication } from './application';
import { claimPorts } from './listening';
import { refuseOtherNamespace } from './other-namespace';
import type { Role } from './roles';
import { aborted, stopSignal } from './stop-signal';

/** A database that is slower than this to answer is judged when the app reaches it. */
const FIRST_LOOK_MS = 3000;

/** One app, with any that it hosts, until it is told to stop. It writes no file. */
export async function serve(role: Role, ...hosted: Role[]): Promise<void> {
  const stop = stopSignal();
  const settings = await SettingsModule.load();
  requireServers(settings, role);
  if (role === 'delivery' && !settings.secretsKey) {
    throw new Failure('HOOKJET_SECRETS_KEY must be set for hookjet delivery, which signs with it');
  }
  const [fault, inUse] = await Promise.all([
    findFaultOfServer(settings),
    Promise.race([
      findNamespaceInUse(settings).catch(() => undefined),
      sleep(FIRST_LOOK_MS, undefined, { ref: false }),
    ]),
  ]);
  refuseOtherNamespace(settings, inUse);
  if (fault) throw new Failure(fault.message);
  const application = await startApplication(
    [role, ...hosted],
    await claimPorts(settings, role === 'api'),
  );
  await aborted(stop);
  await application.stop();
}

export function requireServers(
  { natsUrl, databaseUrl }: Settings,
  command: string,
  why = 'only hookjet up starts its own servers',
): void {
  const missing = Object.entries({ HOOKJET_NATS_URL: natsUrl, HOOKJET_DATABASE_URL: databaseUrl })
    .filter(([, url]) => url === '')
    .map(([name]) => name);
  if (missing.length === 0) return;
  throw new Failure(`${missing.join(' and ')} must be set for hookjet ${command}; ${why}`);
}
