import { setTimeout as sleep } from 'node:timers/promises';
import { migrateStreams } from '@hookjet/broker';
import type { Settings } from '@hookjet/settings';
import { migrateDatabase } from '@hookjet/storage';
import { Failure } from '../failure';

const RETRY_MS = 1000;

/** How the drivers say that a server is away or still starting, which waiting can mend. */
const AWAY =
  /ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECTION_(REFUSED|CLOSED)|time(d )?out|unavailable|\b503\b|\b57P0\d\b|terminated/i;

/**
 * Brings the schema and the streams up to date. While a server is away, `onAway` hears why each
 * second, and ends the wait by throwing.
 */
export async function migrate(
  settings: Settings,
  onAway: (failure: Failure) => void,
): Promise<void> {
  const steps = [
    ['Postgres (HOOKJET_DATABASE_URL)', migrateDatabase],
    ['NATS (HOOKJET_NATS_URL)', migrateStreams],
  ] as const;
  await Promise.all(
    steps.map(async ([server, step]) => {
      for (; ; await sleep(RETRY_MS)) {
        try {
          return void (await step(settings));
        } catch (error) {
          const { name, code, message } = error as NodeJS.ErrnoException;
          const failure = new Failure(`${server} could not be migrated: ${message || code}`);
          if (!AWAY.test(`${name} ${code} ${message}`)) throw failure;
          onAway(failure);
        }
      }
    }),
  );
}
