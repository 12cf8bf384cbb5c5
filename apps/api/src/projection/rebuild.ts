import { setTimeout as sleep } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import type { ClientBase } from 'pg';
import { Broker, FactLog } from '@hookjet/broker';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { TelemetryModule } from '@hookjet/telemetry';
import { withConnection } from '../log/transaction';
import { REBUILD_LOCK } from './log-cursor';
import { ProjectionModule } from './projection.module';
import { Projector } from './projector';

/** Pauses and the list of messages set aside are kept: a replay leaves them as they are. */
const TABLES = ['log_deliveries', 'log_bodies', 'log_events', 'log_recipients'];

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

async function replay(client: ClientBase, facts: FactLog, projector: Projector): Promise<number> {
  await client.query('select pg_advisory_lock($1)', [REBUILD_LOCK]);
  await client.query(RESET_CURSOR, [await facts.lastSequence()]);
  // One at a time, or a reader that holds one table and wants the next would deadlock with it.
  for (const table of TABLES) await client.query(`truncate ${table}`);
  const last = await facts.lastSequence();
  await projector.projectThrough(client, last);
  await client.query('select pg_advisory_unlock($1)', [REBUILD_LOCK]);
  return last;
}

/** Empties the log and fills it from FACTS. If it is cut short, a running API app finishes it. */
export async function rebuildLog(settings: Settings): Promise<{ facts: number }> {
  const imports = [await SettingsModule.forRoot(settings), TelemetryModule, ProjectionModule];
  const app = await NestFactory.createApplicationContext(
    { module: RebuildModule, imports },
    { logger: false, abortOnError: false },
  );
  try {
    await reach(app.get(Broker));
    const facts = await withConnection(app.get(Database).pool, (client) =>
      replay(client, app.get(FactLog), app.get(Projector)),
    );
    return { facts };
  } finally {
    await app.close();
  }
}
