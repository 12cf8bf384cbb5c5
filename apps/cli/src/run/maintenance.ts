import 'reflect-metadata';
import { resolve } from 'node:path';
import { claimStreamsOnce } from '@hookjet/broker';
import { DEFAULT_NAMESPACE, Settings, SettingsModule } from '@hookjet/settings';
import { readDatabaseIdOnce } from '@hookjet/storage';
import { Failure } from '../failure';
import { DataDirectory } from './data-directory';
import { checkMigration, checkNamespace, migrate } from './migrate';
import { requireServers } from './serve';

/** The given servers, or else the private ones of the local `up`, with its namespace. */
export async function settingsFor(command: string): Promise<Settings> {
  const given = await SettingsModule.load();
  const local =
    given.natsUrl && given.databaseUrl ? undefined : new DataDirectory(given.dataDir).running();
  const settings = new Settings({
    ...given,
    namespace:
      given.namespace === DEFAULT_NAMESPACE
        ? (local?.namespace ?? given.namespace)
        : given.namespace,
    natsUrl: given.natsUrl || (local?.nats_url ?? ''),
    databaseUrl: given.databaseUrl || (local?.database_url ?? ''),
  });
  requireServers(settings, command, `no hookjet up is running in ${resolve(given.dataDir)}`);
  return settings;
}

export interface MigrateOptions {
  readonly wait?: number;
  readonly check?: boolean;
  readonly adoptStreams?: boolean;
}

/** `hookjet migrate`. */
export async function migrateNow({
  wait = 0,
  check = false,
  adoptStreams = false,
}: MigrateOptions): Promise<void> {
  const settings = await settingsFor('migrate');
  const deadline = Date.now() + wait;
  let said = '';
  const onWait = (failure: Failure): void => {
    if (Date.now() >= deadline) throw failure;
    if (failure.message !== said) console.log(`Waiting: ${(said = failure.message)}`);
  };
  if (!adoptStreams) await checkNamespace(settings, onWait);
  if (check) {
    await checkMigration(settings, onWait);
    return console.log('The settings and both servers will do. Nothing was changed');
  }
  for (const note of await migrate(settings, onWait, onWait)) console.log(note);
  const database = await readDatabaseIdOnce(settings);
  if ((await claimStreamsOnce(settings, database, adoptStreams)) !== database) {
    throw new Failure(
      'The streams belong to another database. Correct HOOKJET_DATABASE_URL, or restore that database. To discard their work instead, add --adopt-streams.',
    );
  }
  console.log('The schema and the streams are up to date');
}

/** `hookjet rebuild-log`. */
export async function rebuildLogNow(): Promise<void> {
  const settings = await settingsFor('rebuild-log');
  const { rebuildLog } = await import('./apps/worker.js');
  const { facts, kept } = await rebuildLog(settings);
  console.log(`The delivery log was rebuilt from ${facts} records`);
  if (kept > 0) console.log(`Deliveries that the streams do not hold were kept: ${kept}`);
}
