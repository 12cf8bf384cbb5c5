import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const closers: (() => unknown)[] = [];

export function closeLater(close: () => unknown): void {
  closers.push(close);
}

/** Ends every server and app, and removes every directory. Jest calls it after each file. */
export async function closeEverything(): Promise<void> {
  for (const close of closers.splice(0).reverse()) await close();
}

export function temporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'hookjet-test-'));
  closeLater(() => removeDirectory(directory));
  return directory;
}

export function removeDirectory(directory: string): Promise<void> {
  return rm(directory, { recursive: true, force: true, maxRetries: 10 });
}
