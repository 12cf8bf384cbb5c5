import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Link,
  replaceStreams,
  RestoredStreams,
  type StreamSurvey,
  surveyStreams,
} from '@hookjet/broker';
import { createSegments, dropSegments, moveToNewStreams } from '@hookjet/delivery-log';
import { Settings, SettingsModule } from '@hookjet/settings';
import {
  copyIn,
  emptyTables,
  hasSettings,
  MIGRATIONS,
  readDatabaseId,
  readMigrations,
  recordNamespace,
  settleTable,
  TABLES,
  transactionOnce,
} from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import type { ClientBase } from 'pg';
import { Failure } from '../failure';
import { DataDirectory } from '../run/data-directory';
import { migrateSchema } from '../run/migrate';
import { PrivateServers } from '../run/private-servers';
import { BackupFolder, type Manifest } from './backup-folder';
import { keysToRestore } from './restore-keys';
import { during, onNats } from './steps';

const LOOK_MS = 500;
const POSTGRES = 'Restoring Postgres (HOOKJET_DATABASE_URL)';
const NATS = 'Restoring NATS (HOOKJET_NATS_URL)';

interface Backup {
  readonly folder: BackupFolder;
  readonly manifest: Manifest;
}

/** Undefined for one that has never been migrated. */
async function surveyDatabase(
  client: ClientBase,
): Promise<{ id: string; isEmpty: boolean } | undefined> {
  const migrations = await readMigrations(client);
  if (migrations.length === 0) return undefined;
  if (migrations.some((name) => !MIGRATIONS.includes(name))) {
    throw new Failure("The database is a later release's. Restore into an empty one");
  }
  return { id: await readDatabaseId(client), isEmpty: !(await hasSettings(client)) };
}

/** An app that was killed leaves its leases behind for a moment. */
async function requireNoApps(link: Link, { leaseTtl }: Settings): Promise<void> {
  for (const deadline = Date.now() + leaseTtl + 2 * LOOK_MS; ; await sleep(LOOK_MS)) {
    if (!(await surveyStreams(link)).isInUse) return;
    if (Date.now() > deadline) throw new Failure('Hookjet is running. Stop every app first');
  }
}

async function requireEmpty(
  settings: Settings,
  streams: StreamSurvey,
  { database_id }: Manifest,
): Promise<void> {
  const database = await during(POSTGRES, transactionOnce(settings, surveyDatabase));
  const isOurOwnWork = streams.isHalfRestored && database?.id === database_id;
  if (database && !database.isEmpty && !isOurOwnWork) {
    throw new Failure('The database has workspaces, keys or profiles. Restore into an empty one');
  }
  const isKnown = streams.owner && [database?.id, database_id].includes(streams.owner);
  if (!streams.isEmpty && !streams.isHalfRestored && !isKnown) {
    throw new Failure(
      "NATS has another installation's streams. Restore into an empty account, or under another HOOKJET_NAMESPACE",
    );
  }
}

async function loadTables(
  client: ClientBase,
  folder: BackupFolder,
  { namespace }: Settings,
): Promise<void> {
  await dropSegments(client);
  await emptyTables(client);
  for (const table of TABLES) {
    await folder.readTable(table, copyIn(client, table));
    await settleTable(client, table);
    if (table === 'log_segments') await createSegments(client);
  }
  await recordNamespace(client, namespace);
}

/** Resolves to the number of deliveries that wait. */
async function fillStreams(
  streams: RestoredStreams,
  client: ClientBase,
  { folder, manifest }: Backup,
): Promise<number> {
  let waiting = 0;
  for await (const message of folder.readMessages()) await streams.add(message);
  for await (const pending of moveToNewStreams(client)) {
    await streams.enqueue(pending);
    waiting += 1;
  }
  await streams.flush(manifest.database_id);
  return waiting;
}

/** Postgres changes in one transaction, and the streams are closed to the apps until that is over. */
async function restoreInto(settings: Settings, link: Link, backup: Backup): Promise<string> {
  const { folder, manifest } = backup;
  const found = await during(NATS, surveyStreams(link));
  await requireEmpty(settings, found, manifest);
  if (found.owner === manifest.database_id && !found.isHalfRestored) {
    await migrateSchema(settings);
    await during(
      POSTGRES,
      transactionOnce(settings, (client) => loadTables(client, folder, settings)),
    );
    return "NATS still has this installation's streams, so they were kept, and the log will catch up";
  }

  await during(NATS, requireNoApps(link, settings));
  const { partitions } = manifest.streams.layout;
  await during(NATS, replaceStreams(link, { ...settings, partitions }));
  await migrateSchema(settings);
  const streams = await during(NATS, RestoredStreams.open(link, manifest.streams));
  const load = async (client: ClientBase): Promise<number> => {
    await loadTables(client, folder, settings);
    return during(NATS, fillStreams(streams, client, backup));
  };
  const waiting = await during(POSTGRES, transactionOnce(settings, load));
  await during(NATS, streams.finish());
  return `Deliveries that go on when Hookjet starts: ${waiting}`;
}

/** `hookjet restore`. A server whose URL is not set is the data directory's private one. */
export async function restore(path: string): Promise<void> {
  const given = await SettingsModule.load();
  const folder = new BackupFolder(path);
  const manifest = await folder.verify();
  if (manifest.migrations.join() !== MIGRATIONS.join()) {
    throw new Failure(
      `Hookjet ${manifest.release} made this backup. Restore it with that release, and then upgrade`,
    );
  }
  const data = new DataDirectory(given.dataDir);
  const keys = keysToRestore(given, data, manifest);
  const hasKeys = Object.keys(keys).length > 0;
  if (hasKeys || !given.natsUrl || !given.databaseUrl) data.lock();

  const servers = new PrivateServers(data, new Log(given));
  try {
    await servers.start(given);
    const settings = new Settings({ ...given, ...servers.settingsOver(given) });
    const note = await onNats(settings, (link) =>
      restoreInto(settings, link, { folder, manifest }),
    );
    if (hasKeys) data.keep(keys);
    console.log(`Restored the backup of ${manifest.began_at}\n${note}`);
    if (hasKeys) console.log(`Its keys are in ${data.path}/keys.json`);
  } finally {
    await servers.stop();
  }
}
