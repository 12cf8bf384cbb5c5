import { FINGERPRINT_BYTES } from '@hookjet/records';

const LEAST_KEYS = 16_384;
/** A new generation takes this part of all the keys, which is also how much outlasts its claims. */
const GENERATION_SHARE = 1 / 4;
/** Beyond this, linear probing gets slow. */
const LOAD_FACTOR = 0.75;
const MOST_CLAIMS = 2 ** 32 - 1;

const wordAt = (text: string, at: number): number =>
  (text.charCodeAt(at) |
    (text.charCodeAt(at + 1) << 8) |
    (text.charCodeAt(at + 2) << 16) |
    (text.charCodeAt(at + 3) << 24)) >>>
  0;

/** An open-addressed hash table of the keys of consecutive claims. It never grows, and is dropped whole. */
class Generation {
  /** Two words a slot: a tag from the fingerprint, and the claim, counted from 1 at `first`. */
  private readonly words: Uint32Array;
  keys = 0;
  last: number;

  constructor(
    readonly first: number,
    public capacity: number,
  ) {
    this.words = new Uint32Array(2 * Math.ceil(capacity / LOAD_FACTOR));
    this.last = first;
  }

  takes(sequence: number): boolean {
    return this.keys < this.capacity && sequence - this.first < MOST_CLAIMS;
  }

  add(place: number, tag: number, sequence: number): void {
    const { words } = this;
    let at = 2 * (place % (words.length / 2));
    const claim = sequence - this.first + 1;
    for (; words[at + 1] !== 0; at = (at + 2) % words.length) {
      // A batch can have one key many times, and a long run of slots slows every search.
      if (words[at] === tag && words[at + 1] === claim) return;
    }
    words[at] = tag;
    words[at + 1] = claim;
    this.keys++;
    this.last = sequence;
  }

  collect(place: number, tag: number, into: number[]): void {
    const { words } = this;
    let at = 2 * (place % (words.length / 2));
    for (; words[at + 1] !== 0; at = (at + 2) % words.length) {
      if (words[at] === tag) into.push(this.first + (words[at + 1] as number) - 1);
    }
  }
}

/**
 * Which claims may have a key, in about 14 bytes a key. It keeps only part of each fingerprint, so it
 * can name a claim that has not got the key, but never misses one that has.
 */
export class ClaimIndex {
  private generations: Generation[] = [];

  get keys(): number {
    return this.generations.reduce((sum, { keys }) => sum + keys, 0);
  }

  /** Claims come in the order of their sequences. */
  add(fingerprints: string, sequence: number): void {
    for (let at = 0; at < fingerprints.length; at += FINGERPRINT_BYTES) {
      const generation = this.generationFor(sequence);
      generation.add(wordAt(fingerprints, at), wordAt(fingerprints, at + 4), sequence);
    }
  }

  /** The sequences that are higher than `after`, lowest first. */
  claimsOf(fingerprint: string, after: number): number[] {
    const place = wordAt(fingerprint, 0);
    const tag = wordAt(fingerprint, 4);
    const found: number[] = [];
    for (const generation of this.generations) {
      if (generation.last > after) generation.collect(place, tag, found);
    }
    if (found.length === 0) return found;
    return [...new Set(found)].filter((sequence) => sequence > after).sort((a, b) => a - b);
  }

  dropBefore(sequence: number): void {
    this.generations = this.generations.filter(({ last }) => last >= sequence);
    const newest = this.generations.at(-1);
    // Or a trickle of keys would keep a large table for good.
    if (newest && newest.first < sequence) newest.capacity = newest.keys;
  }

  private generationFor(sequence: number): Generation {
    const newest = this.generations[this.generations.length - 1];
    if (newest?.takes(sequence)) return newest;
    const capacity = Math.max(LEAST_KEYS, Math.ceil(this.keys * GENERATION_SHARE));
    const generation = new Generation(sequence, capacity);
    this.generations.push(generation);
    return generation;
  }
}
