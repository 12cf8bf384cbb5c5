import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import type { TestNats } from './nats';

const DEFLATED = '{"deflated":true}';

/** The heads of the records in a file that are deflated, whether or not their messages are deleted. */
function* inflatedHeads(file: Buffer): Generator<Buffer> {
  for (let at = file.indexOf(DEFLATED); at >= 0; at = file.indexOf(DEFLATED, at + 1)) {
    const start = at + DEFLATED.length + 4;
    try {
      yield inflateRawSync(file.subarray(start, start + file.readUInt32BE(start - 4)));
    } catch {
      // It is being written or overwritten.
    }
  }
}

/** Each of the servers' files that has the text, with ` (deflated)` if no plain search would find it. */
export async function filesHolding(nats: TestNats, text: string): Promise<string[]> {
  const found: string[] = [];
  for (const { directory } of nats.nodes) {
    const root = join(directory, 'jetstream');
    for (const entry of await readdir(root, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue;
      const path = join(entry.parentPath, entry.name);
      const file = await readFile(path).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error;
        return Buffer.alloc(0);
      });
      if (file.includes(text)) found.push(relative(root, path));
      if ([...inflatedHeads(file)].some((head) => head.includes(text))) {
        found.push(`${relative(root, path)} (deflated)`);
      }
    }
  }
  return found;
}
