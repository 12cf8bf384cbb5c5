import { setTimeout as sleep } from 'node:timers/promises';
import {
  checkServer,
  findMovedFacts,
  migrateStreams,
  Namespace,
  ServerUnfit,
} from '@hookjet/broker';
import { followMovedFacts } from '@hookjet/delivery-log';
import type { Settings } from '@hookjet/settings';
import {
  findFirstReleaseApps,
  findNamespaceInUse,
  migrateDatabase,
  recordNamespace,
  type Transaction,
} from '@hookjet/storage';
import { Failure } from '../failure';
import { refuseOtherNamespace } from './other-namespace';

const RETRY_MS = 1000;

/** How the drivers say that a server is away, still starting or not yet the primary, which waiting can mend. */
const AWAY =
  /ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECTION_(REFUSED|CLOSED)|time(d )?out|unavailable|\b503\b|\b(57P0\d|25006)\b|terminated|cannot connect to server|server_login_retry/i;

const POSTGRES = 'Postgres (HOOKJET_DATABASE_URL)';
const NATS = 'NATS (HOOKJET_NATS_URL)';

/** Hears each second why the migration cannot go on yet, and ends the wait by throwing. */
type OnWait = (failure: Failure) => void;

async function onceReached<Result>(
  server: string,
  step: () => Promise<Result>,
  onAway: OnWait,
): Promise<Result> {
  for (; ; await sleep(RETRY_MS)) {
    try {
      return await step();
    } catch (error) {
      const { name, code, message } = error as NodeJS.ErrnoException;
      const failure = new Failure(`${server} could not be migrated: ${message || code}`);
      if (error instanceof ServerUnfit || !AWAY.test(`${name} ${code} ${message}`)) throw failure;
      onAway(failure);
    }
  }
}

function refuse(failure: Failure): never {
  throw failure;
}

export async function checkNamespace(settings: Settings, onAway: OnWait): Promise<void> {
  refuseOtherNamespace(
    settings,
    await onceReached(POSTGRES, () => findNamespaceInUse(settings), onAway),
  );
}

/** Finds what would stop a migration once the old apps are gone, and changes nothing. */
export async function checkMigration(settings: Settings, onAway: OnWait): Promise<void> {
  await onceReached(POSTGRES, () => findFirstReleaseApps(settings), onAway);
  await onceReached(NATS, () => checkServer(settings), onAway);
}

/**
 * Brings the streams and the schema up to date, once no app of the first release runs: those set
 * aside for good what a later release writes. The schema goes last, so that the earlier release can
 * still be started if NATS is refused. Resolves to notes for the operator.
 */
export async function migrate(
  settings: Settings,
  onAway: OnWait,
  onOldApps: OnWait = refuse,
): Promise<string[]> {
  for (; ; await sleep(RETRY_MS)) {
    const addresses = await onceReached(POSTGRES, () => findFirstReleaseApps(settings), onAway);
    if (addresses.length === 0) break;
    onOldApps(
      new Failure(
        `An app of the first release is still running, connected to Postgres from ${addresses.join(', ')}. It would lose what this release writes, so nothing was changed. Stop every old api, fanout, delivery and up, then try again.`,
      ),
    );
  }
  const notes = await onceReached(NATS, () => migrateStreams(settings), onAway);
  await migrateSchema(settings, onAway);
  return notes;
}

/** The streams must be up to date already. */
export async function migrateSchema(settings: Settings, onAway: OnWait = refuse): Promise<void> {
  const finish = async ({ client }: Transaction): Promise<void> => {
    const namespace = new Namespace(settings.namespace);
    await followMovedFacts(client, namespace, (through) => findMovedFacts(settings, through));
    await recordNamespace(client, namespace.name);
  };
  await onceReached(POSTGRES, () => migrateDatabase(settings, finish), onAway);
}
