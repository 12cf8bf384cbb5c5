import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';

// A watcher waits for the end of the pipe on standard input, then the shell becomes the program.
// CONT follows the signal because a frozen process would not act on it.
const TIE = `
signal=$1; shift
exec 9<&0 </dev/null
( (read -r _ <&9; kill -s "$signal" $$; kill -s CONT $$) >/dev/null 2>&1 3>&- 4>&- & )
exec "$@" 9<&-
`;

export interface TiedOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  /** What the program is sent when this process ends, however it ends. */
  signal: NodeJS.Signals;
  output: number | 'pipe';
  /** At most two, which the program sees as 3 and 4. */
  descriptors?: number[];
}

/**
 * Starts a program that cannot outlive this process. It gets a process group of its own, so that
 * Ctrl-C reaches only us and we choose the order in which things stop.
 */
export function spawnTied(file: string, args: string[], options: TiedOptions): ChildProcess {
  const { signal, output, descriptors = [], ...rest } = options;
  return spawn('/bin/sh', ['-c', TIE, 'hookjet', signal.slice('SIG'.length), file, ...args], {
    ...rest,
    detached: true,
    stdio: ['pipe', output, output, ...descriptors],
  });
}
