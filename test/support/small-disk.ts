import { once } from 'node:events';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { spawnTied } from '../../apps/cli/src/servers';
import { closeLater, temporaryDirectory } from './leftovers';

export interface SmallDisk {
  readonly path: string;
  /** Takes every byte that is left, as another program might. */
  fill(): void;
  free(): void;
}

const MOUNT = 'mount -t tmpfs -o "size=$1" tmpfs "$0" && echo mounted && exec sleep infinity';

/**
 * A file system of a test's own, on Linux. It is mounted in the namespace of a process that cannot
 * outlive the test, and reached through that process's root.
 */
export async function createSmallDisk(bytes: number): Promise<SmallDisk> {
  const point = temporaryDirectory();
  const namespaces = process.getuid?.() === 0 ? ['--mount'] : ['--mount', '--map-root-user'];
  const holder = spawnTied('unshare', [...namespaces, 'sh', '-c', MOUNT, point, String(bytes)], {
    signal: 'SIGKILL',
    output: 'pipe',
  });
  closeLater(() => holder.kill('SIGKILL'));
  const outputs = [holder.stdout, holder.stderr].filter((each) => each !== null);
  const said = String(await Promise.race(outputs.map((each) => once(each, 'data'))));
  if (said !== 'mounted\n') throw new Error(`A small disk could not be mounted: ${said}`);

  const path = `/proc/${holder.pid}/root${point}`;
  const filler = join(path, 'filler');
  return {
    path,
    fill(): void {
      const file = openSync(filler, 'a');
      const block = Buffer.alloc(1024 * 1024);
      try {
        for (;;) writeSync(file, block);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      } finally {
        closeSync(file);
      }
    },
    free: () => rmSync(filler),
  };
}
