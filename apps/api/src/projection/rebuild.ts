import { setTimeout as sleep } from 'node:timers/promises';
import { Pairing } from '@hookjet/directory';
import { NestFactory } from '@nestjs/core';
import type { Pool } from 'pg';
import { Broker, FactLog } from '@hookjet/broker';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { TelemetryModule } from '@hookjet/telemetry';
import { Coverage } from './coverage';
import { ProjectionModule } from './projection.module';
import { Projector } from './projector';
import { type RebuildLock, withRebuildLock } from './rebuild-lock';

export interface Rebuilt {
  readonly facts: number;
  /** Deliveries that are in the log and not in the streams. */
  readonly kept: number;
}

const RESET_CURSOR = `
  insert into log_cursor as old (quiet_through) values ($1)
  on conflict (only_row) do update set
    version = gen_random_uuid(), sequence = 0, time = null, seen = 0, behind_since = null,
    quiet_through = case when old.seen = 0 then $1
      else least($1, greatest(old.seen, old.quiet_through)) end`;

const CONNECT_MS = 15_000;

class RebuildModule {}

async function reach(broker: Broker): Promise<void> {
  await Promise.race([broker.ready(), sleep(CONNECT_MS, undefined, { ref: false })]);
  if (!broker.connected) throw new Error('NATS cannot be reached, so the log was left as it is');
}

/** Resolves to the number of facts that it read. */
async function survey(facts: FactLog, last: number, coverage: Coverage): Promise<number> {
  let count = 0;
  for await (const { entries, cursor } of facts.read(undefined, new AbortController().signal)) {
    await coverage.add(entries);
    count += entries.length;
    if (cursor.sequence >= last) break;
  }
  return count;
}

async function replay(
  pool: Pool,
  facts: FactLog,
  projector: Projector,
  lock: RebuildLock,
): Promise<Rebuilt> {
  if (await facts.isEmpty()) {
    return { facts: 0, kept: await Coverage.within(pool, (coverage) => coverage.clear()) };
  }

  // From here on the apps neither write the log nor trim FACTS.
  await pool.query(RESET_CURSOR, [await facts.lastSequence()]);
  const rebuilt = await Coverage.within(pool, async (coverage) => {
    const count = await survey(facts, await facts.lastSequence(), coverage);
    const kept = await coverage.clear();
    // Without the lock an app may have replayed these rows already, and would not do so again.
    await lock.confirm();
    return { facts: count, kept };
  });
  await projector.projectThrough(await facts.lastSequence(), lock);
  return rebuilt;
}

/**
 * Writes afresh the rows that FACTS holds in full, and adds what it says to the others. If it is cut
 * short, a running API app finishes it.
 */
export async function rebuildLog(settings: Settings): Promise<Rebuilt> {
  const imports = [SettingsModule.forRoot(settings), TelemetryModule, ProjectionModule];
  const app = await NestFactory.createApplicationContext(
    { module: RebuildModule, imports },
    { logger: false, abortOnError: false },
  );
  try {
    await reach(app.get(Broker));
    await app.get(Pairing).confirm();
    const { pool } = app.get(Database);
    return await withRebuildLock(pool, (lock) =>
      replay(pool, app.get(FactLog), app.get(Projector), lock),
    );
  } finally {
    await app.close();
  }
}
