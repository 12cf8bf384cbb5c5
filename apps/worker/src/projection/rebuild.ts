import { setTimeout as sleep } from 'node:timers/promises';
import { Broker } from '@hookjet/broker';
import { DeliveryLogModule } from '@hookjet/delivery-log';
import { Pairing } from '@hookjet/directory';
import { type Settings, SettingsModule } from '@hookjet/settings';
import { TelemetryModule } from '@hookjet/telemetry';
import { NestFactory } from '@nestjs/core';
import { Rebuilder, type Rebuilt } from './rebuilder';

const CONNECT_MS = 15_000;

class RebuildModule {}

async function reach(broker: Broker): Promise<void> {
  await Promise.race([broker.ready(), sleep(CONNECT_MS, undefined, { ref: false })]);
  if (!broker.connected) throw new Error('NATS cannot be reached, so the log was left as it is');
}

/** `hookjet rebuild-log`. If it is cut short, the log is as good as it was or better. */
export async function rebuildLog(settings: Settings): Promise<Rebuilt> {
  // Not the whole worker: a rebuild sends nothing.
  const imports = [SettingsModule.forRoot(settings), TelemetryModule, DeliveryLogModule];
  const app = await NestFactory.createApplicationContext(
    { module: RebuildModule, imports, providers: [Rebuilder] },
    { logger: false, abortOnError: false },
  );
  try {
    await reach(app.get(Broker));
    await app.get(Pairing).confirm();
    return await app.get(Rebuilder).rebuild();
  } finally {
    await app.close();
  }
}
