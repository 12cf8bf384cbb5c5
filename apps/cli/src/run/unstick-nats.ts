import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@hookjet/telemetry';
import type { ServerProcess } from '../servers/server-process';
import type { Application } from './application';

const INTERVAL_MS = 500;
/** A server that is only slow, or mends itself, gets this many looks to show it. */
const LOOKS = 3;
/** For this long after the disk was full, one failed write is evidence enough. */
const AFTERMATH_MS = 10_000;
/** With less than this free the disk counts as full, and a restart would not help. */
const ROOM_BYTES = 4 * 1024 * 1024;

async function hasRoom(directory: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(directory);
  return bavail * bsize >= ROOM_BYTES;
}

/**
 * A nats-server that has met a full disk may store nothing more until it is restarted. This stops
 * the private one once there is room again, and its keeper starts it anew.
 */
export async function unstickNats(
  server: ServerProcess,
  application: Application,
  log: Log,
): Promise<void> {
  const { closed } = application;
  let fullAt = 0;
  let stuckLooks = 0;
  while (!closed.aborted) {
    await sleep(INTERVAL_MS, undefined, { ref: false });
    const isFull = !(await hasRoom(server.directory));
    if (isFull) fullAt = Date.now();
    const views = await application.writeHealth();
    // A disk can also fill and empty between two looks.
    const wasFull = Date.now() - fullAt < AFTERMATH_MS;
    const isFailing = views.some(
      (it) => it.connected && (it.keepsFailing || (it.hasFailed && wasFull)),
    );
    // A server that refuses writes at its own limit is working as it should.
    const hasCause = isFull || views.some((it) => Date.now() - it.atLimitAt < AFTERMATH_MS);
    const isUnusable = views.some((it) => it.needsRestart) ? !isFull : !hasCause && isFailing;
    const isStuck = isUnusable && (await server.answers());
    stuckLooks = isStuck ? stuckLooks + 1 : 0;
    if (stuckLooks < LOOKS || closed.aborted) continue;
    log.error({ log_file: server.logFile }, 'The private NATS stores nothing, and is restarted');
    await server.stop();
  }
}
