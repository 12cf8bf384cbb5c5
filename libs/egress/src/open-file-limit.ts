import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const LIMITS_FILE = '/proc/self/limits';

let limit: number | undefined;

/** Not from `process.report`, which on Node 20 looks up the name of every open socket's peer. */
function readLimit(): string | undefined {
  try {
    return existsSync(LIMITS_FILE)
      ? /^Max open files +(\d+)/m.exec(readFileSync(LIMITS_FILE, 'utf8'))?.[1]
      : execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' });
  } catch {
    return undefined;
  }
}

/** How many files and sockets the process may have open; Infinity if unlimited or unknown. */
export function openFileLimit(): number {
  return (limit ??= Number(readLimit()) || Infinity);
}
