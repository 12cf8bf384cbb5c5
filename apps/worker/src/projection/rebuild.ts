import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, FactLog } from '@hookjet/broker';
import {
  Coverage,
  DeliveryLogModule,
  LogCursor,
  type RebuildLock,
  withRebuildLock,
} from '@hookjet/delivery-log';
import { Pairing } from '@hookjet/directory';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { TelemetryModule } from '@hookjet/telemetry';
import { NestFactory } from '@nestjs/core';
import { Projector } from './projector';

export interface Rebuilt {
  readonly facts: number;
  /** Deliveries that are in the log and not in the streams. */
  readonly kept: number;
}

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
  database: Database,
  facts: FactLog,
  projector: Projector,
  lock: RebuildLock,
): Promise<Rebuilt> {
  if (await facts.isEmpty()) {
    return { facts: 0, kept: await Coverage.within(database, (coverage) => coverage.clear()) };
  }

  // From here on the workers neither write the log nor trim FACTS.
  await LogCursor.reset(database.pool, await facts.lastSequence());
  const rebuilt = await Coverage.within(database, async (coverage) => {
    const count = await survey(facts, await facts.lastSequence(), coverage);
    const kept = await coverage.clear();
    // Without the lock a worker may have replayed these rows already, and would not do so again.
    await lock.confirm();
    return { facts: count, kept };
  });
  await projector.projectThrough(await facts.lastSequence(), lock);
  return rebuilt;
}

/**
 * Writes afresh the rows that FACTS holds in full, and adds what it says to the others. If it is cut
 * short, a running worker finishes it.
 */
export async function rebuildLog(settings: Settings): Promise<Rebuilt> {
  // Not the whole worker: a rebuild sends nothing.
  const imports = [SettingsModule.forRoot(settings), TelemetryModule, DeliveryLogModule];
  const app = await NestFactory.createApplicationContext(
    { module: RebuildModule, imports, providers: [Projector] },
    { logger: false, abortOnError: false },
  );
  try {
    await reach(app.get(Broker));
    await app.get(Pairing).confirm();
    const database = app.get(Database);
    return await withRebuildLock(database, (lock) =>
      replay(database, app.get(FactLog), app.get(Projector), lock),
    );
  } finally {
    await app.close();
  }
}
