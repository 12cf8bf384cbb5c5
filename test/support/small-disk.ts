import { once } from 'node:events';
import { mkdtempSync, rmSync, statfsSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { freemem } from 'node:os';
import { join } from 'node:path';
import { type ServerProcess, spawnTied } from '../../apps/cli/src/servers';
import { closeLater, temporaryDirectory } from './leftovers';

export interface SmallDisk {
  readonly path: string;
  /** Takes every byte that is left, as another program might. */
  fill(): Promise<void>;
  /** Gives back all that `fill` took, or this much of it. */
  free(bytes?: number): void;
}

const BLOCK = Buffer.alloc(8 * 1024 * 1024);
const MOUNT = 'mount -t tmpfs -o "size=$1" tmpfs "$0" && echo mounted && exec sleep infinity';
const TMPFS = 0x01021994;
const LARGEST_PAGE = 64 * 1024;

/** What this process's disks would take, if all were full. */
let reservedBytes = 0;

/** The disks are in memory. To tmpfs, a size of 0 means no limit. */
function reserve(bytes: number): void {
  if (!Number.isSafeInteger(bytes) || bytes <= 0) throw new Error(`No disk has ${bytes} bytes`);
  const total = reservedBytes + bytes;
  if (total > Math.min(freemem(), process.constrainedMemory() || Infinity) / 2)
    throw new Error(`Disks of ${total} bytes in all would take over half of the free memory`);
  reservedBytes = total;
  closeLater(() => (reservedBytes -= bytes));
}

/** Outside the namespace, the same path is a directory on the machine's own disk. */
function requireSmallDisk(path: string, bytes: number): void {
  const { type, blocks, bsize } = statfsSync(path);
  if (type !== TMPFS || Math.abs(blocks * bsize - bytes) >= LARGEST_PAGE)
    throw new Error(`${path} is not the test's own file system`);
}

/**
 * A file system of a test's own, on Linux. It is mounted in the namespace of a process that cannot
 * outlive the test, and reached through that process's root.
 */
export async function createSmallDisk(bytes: number): Promise<SmallDisk> {
  reserve(bytes);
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
    async fill(): Promise<void> {
      requireSmallDisk(path, bytes);
      try {
        for (let written = 0; written <= bytes + LARGEST_PAGE; written += BLOCK.length)
          await appendFile(filler, BLOCK);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOSPC') return;
        throw error;
      }
      throw new Error(`${path} took more than its size`);
    },
    free: (some) => (some ? truncateSync(filler, statSync(filler).size - some) : rmSync(filler)),
  };
}

/** For a server's data: on this disk, if there is one. */
export function directoryOn(disk: SmallDisk | undefined): string {
  return disk ? mkdtempSync(join(disk.path, 'server-')) : temporaryDirectory();
}

/** So that a server can still say that its disk is full. */
export function keepLogElsewhere({ logFile }: ServerProcess): void {
  symlinkSync(join(temporaryDirectory(), 'server.log'), logFile);
}
