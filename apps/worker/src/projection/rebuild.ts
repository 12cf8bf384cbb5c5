import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, FactLog } from '@hookjet/broker';
import {
  Coverage,
  DeliveryLogModule,
  LogCursors,
  type RebuildLock,
  withRebuildLock,
} from '@hookjet/delivery-log';
import { Pairing } from '@hookjet/directory';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { TelemetryModule } from '@hookjet/telemetry';
import type { INestApplicationContext } from '@nestjs/common';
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

/** The last sequence of each partition that has any facts. */
async function endsOf(facts: FactLog, partitions: number): Promise<Map<number, number>> {
  const ends = new Map<number, number>();
  for (let partition = 0; partition < partitions; partition++) {
    if (!(await facts.isEmpty(partition))) ends.set(partition, await facts.lastSequence(partition));
  }
  return ends;
}

/** Resolves to the number of facts that it read. */
async function survey(facts: FactLog, partitions: number[], coverage: Coverage): Promise<number> {
  const never = new AbortController().signal;
  let count = 0;
  for (const partition of partitions) {
    const last = await facts.lastSequence(partition);
    for await (const { entries, cursor } of facts.read(partition, undefined, never)) {
      await coverage.add(entries);
      count += entries.length;
      if (cursor.sequence >= last) break;
    }
  }
  return count;
}

async function replay(app: INestApplicationContext, lock: RebuildLock): Promise<Rebuilt> {
  const [database, facts, { partitions }] = [app.get(Database), app.get(FactLog), app.get(Broker)];
  const filled = await endsOf(facts, partitions);
  // From here on the workers neither write the log nor trim FACTS in these partitions.
  await LogCursors.reset(database, filled);
  const rebuilt = await Coverage.within(database, async (coverage) => {
    const count = await survey(facts, [...filled.keys()], coverage);
    const kept = await coverage.clear();
    // Without the lock a worker may have replayed these rows already, and would not do so again.
    await lock.confirm();
    return { facts: count, kept };
  });
  await app.get(Projector).rebuild({ ends: await endsOf(facts, partitions), lock });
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
    return await withRebuildLock(app.get(Database), (lock) => replay(app, lock));
  } finally {
    await app.close();
  }
}
