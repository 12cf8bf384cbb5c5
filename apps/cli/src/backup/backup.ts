import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CopiedPartition,
  type CopiedStreams,
  ownerOfStreams,
  WorkCopy,
} from '@hookjet/broker';
import { countLacking, keepSegments } from '@hookjet/delivery-log';
import type { Settings } from '@hookjet/settings';
import {
  copyOut,
  MIGRATIONS,
  readDatabaseId,
  readMigrations,
  readSecretsKeyIds,
  TABLES,
  transactionOnce,
} from '@hookjet/storage';
import type { ClientBase } from 'pg';
import { Failure } from '../failure';
import { PACKAGE } from '../package-root';
import { DataDirectory } from '../run/data-directory';
import { settingsFor } from '../run/maintenance';
import { BackupFolder, type Manifest } from './backup-folder';
import { during, onNats } from './steps';

const LOOK_MS = 200;
/** Outlasts the move of a crashed worker's partitions. */
const LOG_STALL_MS = 60_000;
const POSTGRES = 'Reading Postgres (HOOKJET_DATABASE_URL)';

async function readIdIfCurrent(client: ClientBase): Promise<string> {
  const migrations = await readMigrations(client);
  if (migrations.length === 0) throw new Failure("The database has none of Hookjet's tables");
  if (migrations.join() !== MIGRATIONS.join()) {
    throw new Failure("The database is another release's. Back it up with the release that runs");
  }
  return readDatabaseId(client);
}

function copyStreams(
  settings: Settings,
  database: string,
  folder: BackupFolder,
): Promise<CopiedStreams> {
  return onNats(settings, async (link) => {
    const copy = await WorkCopy.of(link);
    if ((await ownerOfStreams(link)) !== database) {
      throw new Failure('The streams belong to another database. Check both URLs');
    }
    await folder.create();
    await folder.writeMessages(copy.messages());
    return { layout: copy.layout, partitions: copy.partitions };
  });
}

async function awaitLog(client: ClientBase, copied: readonly CopiedPartition[]): Promise<void> {
  for (let least = Infinity, movedAt = 0; ; await sleep(LOOK_MS)) {
    const lacking = await countLacking(client, copied);
    if (lacking === 0) return;
    if (lacking < least) [least, movedAt] = [lacking, Date.now()];
    if (Date.now() - movedAt > LOG_STALL_MS) {
      throw new Failure(
        'The delivery log is behind, and is not being written. A backup needs it whole: see that a worker runs',
      );
    }
  }
}

async function copyTables(client: ClientBase, folder: BackupFolder): Promise<string[]> {
  await keepSegments(client);
  for (const table of TABLES) await folder.writeTable(table, await copyOut(client, table));
  return readSecretsKeyIds(client);
}

function generatedKeys({ dataDir }: Settings): Manifest['keys'] {
  const data = new DataDirectory(dataDir);
  if (!data.running()) return undefined;
  const { operator_key, secrets_key } = data.keys();
  return (operator_key ?? secrets_key) ? { operator_key, secrets_key } : undefined;
}

/**
 * `hookjet backup`. It copies the events that fan-out has not finished with, waits until the log has
 * all the others, and copies Postgres as it is at that moment.
 */
export async function backUp(path: string): Promise<void> {
  const settings = await settingsFor('backup');
  const folder = new BackupFolder(path);
  const began_at = new Date().toISOString();

  const database_id = await during(POSTGRES, transactionOnce(settings, readIdIfCurrent));
  const streams = await during('Copying NATS', copyStreams(settings, database_id, folder));
  await during(
    POSTGRES,
    transactionOnce(settings, (client) => awaitLog(client, streams.partitions)),
  );
  const secrets_key_ids = await during(
    'Copying Postgres',
    transactionOnce(settings, (client) => copyTables(client, folder), { isSnapshot: true }),
  );

  const keys = generatedKeys(settings);
  const made = { release: PACKAGE.version, began_at, migrations: MIGRATIONS };
  const manifest = { ...made, database_id, secrets_key_ids, streams, keys };
  await during('Writing the backup', folder.finish(manifest));
  console.log(`Backed up to ${folder.path}, with every event accepted before ${began_at}`);
  console.log(
    keys?.secrets_key
      ? 'It holds payloads and the keys that hookjet up generated, so keep it safe'
      : 'It holds payloads, so keep it safe. A restore also needs HOOKJET_SECRETS_KEY',
  );
}
