import { Database } from '@hookjet/storage';

/**
 * A rebuild holds this advisory lock, and the workers stand back meanwhile. It is not the
 * first release's key, which a pooler's sessions may hold for good.
 */
export const REBUILD_LOCK = 0x686a_7262;

/** Well inside the time for which a transaction may be idle. */
const HEARTBEAT_MS = 2000;

export interface RebuildLock {
  /** Rejects if the lock has been lost. */
  confirm(): Promise<void>;
}

/**
 * Waits for its turn. The lock belongs to a transaction that does nothing else, so it holds behind a
 * pooler too, and ends if this process dies or freezes.
 */
export function withRebuildLock<Result>(
  database: Database,
  work: (lock: RebuildLock) => Promise<Result>,
): Promise<Result> {
  return database.transaction(async ({ client }) => {
    await client.query('select pg_advisory_xact_lock($1)', [REBUILD_LOCK]);
    let latest: Promise<unknown> = Promise.resolve();
    const confirm = async (): Promise<void> => {
      await (latest = latest.then(() => client.query('select')));
    };
    const heartbeat = setInterval(() => void confirm().catch(() => undefined), HEARTBEAT_MS);
    const result = await work({ confirm }).finally(() => clearInterval(heartbeat));
    await latest;
    return result;
  });
}
