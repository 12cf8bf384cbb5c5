import { createHash } from 'node:crypto';

/** A number from 0 up to 1 that depends on nothing but the seed and the question. */
export function chance(seed: number, question: string): number {
  return createHash('sha256').update(`${seed} ${question}`).digest().readUInt32BE() / 2 ** 32;
}

export function pick<Item>(seed: number, question: string, items: readonly Item[]): Item {
  return items[Math.floor(chance(seed, question) * items.length)];
}
