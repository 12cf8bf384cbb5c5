import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { freePort as anyFreePort } from '../../apps/cli/src/servers';
import { temporaryDirectory } from './leftovers';

/** Names a directory with a file for each port that any of Jest's workers has had. */
const VARIABLE = 'TEST_USED_PORTS';

/** The shared stack goes on retrying an ended test's deliveries, so no later server may get its port. */
export function useEachPortOnce(): void {
  process.env[VARIABLE] = temporaryDirectory();
}

function claim(port: number): boolean {
  const directory = process.env[VARIABLE];
  try {
    if (directory) writeFileSync(join(directory, String(port)), '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw error;
  }
}

export async function freePort(host?: string): Promise<number> {
  for (;;) {
    const port = await anyFreePort(host);
    if (claim(port)) return port;
  }
}

/** Resolves to the port. */
export async function listenOnFreePort(
  server: Server,
  host = '127.0.0.1',
  wanted?: number,
): Promise<number> {
  const port = wanted ?? (await freePort(host));
  await once(server.listen({ port, host, backlog: 4096 }), 'listening');
  return port;
}
