import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure';

const OPEN = constants.O_RDWR | constants.O_CREAT;
const DARWIN_O_EXLOCK = 0x20;

/**
 * Takes the kernel's lock on a file and returns its descriptor, or undefined if it is held. The
 * lock lasts until every process that has the descriptor is gone, so none is ever left stale.
 */
export function tryLock(file: string): number | undefined {
  if (process.platform === 'darwin') return tryLockOnOpen(file);
  const descriptor = openSync(file, OPEN, 0o600);
  // Node has no flock(2). The lock belongs to the open file, so it outlives the tool that takes it.
  const { status, error } = spawnSync('flock', ['-n', '0'], { stdio: [descriptor] });
  if (status === 0) return descriptor;
  closeSync(descriptor);
  if (error) throw new Failure(`flock (from util-linux) is needed to lock ${file}`);
  return undefined;
}

function tryLockOnOpen(file: string): number | undefined {
  try {
    return openSync(file, OPEN | DARWIN_O_EXLOCK | constants.O_NONBLOCK, 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
    throw error;
  }
}

export async function waitForLock(file: string, timeout: number): Promise<number> {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(100)) {
    const descriptor = tryLock(file);
    if (descriptor !== undefined) return descriptor;
  }
  throw new Failure(`Another process has not let go of ${file}`);
}
