import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/**
 * Makes `root` appear whole or not at all, also when two processes fetch it at once. `fill` writes
 * its files under `unpacked`, and may leave anything else in `work`.
 */
export async function unpackInto(
  root: string,
  fill: (work: string, unpacked: string) => Promise<void>,
): Promise<void> {
  await mkdir(dirname(root), { recursive: true });
  const work = await mkdtemp(`${root}.`);
  try {
    const unpacked = join(work, 'root');
    await mkdir(unpacked);
    await fill(work, unpacked);
    await rename(unpacked, root).catch((error: unknown) => {
      if (!existsSync(root)) throw error;
    });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

export async function run(cwd: string, file: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, LC_ALL: 'C' };
  return (await promisify(execFile)(file, args, { cwd, env })).stdout;
}

/** A tool says what went wrong in its last line, and `fetch` in its error's cause. */
export function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  return (cause instanceof Error && cause.message) || (message.trim().split('\n').at(-1) ?? '');
}
