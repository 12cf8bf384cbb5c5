import { setTimeout as sleep } from 'node:timers/promises';
import { Pairing } from '@hookjet/directory';
import { NestFactory } from '@nestjs/core';
import type { ClientBase } from 'pg';
import { Broker, FactLog } from '@hookjet/broker';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { TelemetryModule } from '@hookjet/telemetry';
import { withConnection } from '../log/transaction';
import { Coverage } from './coverage';
import { REBUILD_LOCK } from './log-cursor';
import { ProjectionModule } from './projection.module';
import { Projector } from './projector';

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

async function replay(client: ClientBase, facts: FactLog, projector: Projector): Promise<Rebuilt> {
  await client.query('select pg_advisory_lock($1)', [REBUILD_LOCK]);
  const coverage = await Coverage.open(client);
  if (await facts.isEmpty()) return { facts: 0, kept: await coverage.clear() };

  // From here on the apps neither write the log nor trim FACTS.
  await client.query(RESET_CURSOR, [await facts.lastSequence()]);
  const count = await survey(facts, await facts.lastSequence(), coverage);
  const kept = await coverage.clear();
  await projector.projectThrough(client, await facts.lastSequence());
  return { facts: count, kept };
}

/**
 * Writes afresh the rows that FACTS holds in full, and adds what it says to the others. If it is cut
 * short, a running API app finishes it.
 */
export async function rebuildLog(settings: Settings): Promise<Rebuilt> {
  const imports = [await SettingsModule.forRoot(settings), TelemetryModule, ProjectionModule];
  const app = await NestFactory.createApplicationContext(
    { module: RebuildModule, imports },
    { logger: false, abortOnError: false },
  );
  try {
    await reach(app.get(Broker));
    await app.get(Pairing).confirm();
    // The lock and the survey end with the connection, when the app closes.
    return await withConnection(app.get(Database).pool, (client) =>
      replay(client, app.get(FactLog), app.get(Projector)),
    );
  } finally {
    await app.close();
  }
}
