import { createHash, randomUUID } from 'node:crypto';

/** With these, about one absent key in 170,000 seems present. */
const BYTES_PER_KEY = 4;
const HASHES = 8;
/** Past four million keys it errs more often, and takes no more memory. */
const BYTES = { least: 1024, most: 16 * 1024 * 1024 };

/** A set that may take an absent key for present, never the reverse. Each one errs on other keys. */
export class BloomFilter {
  private readonly bits: Uint8Array;
  private readonly salt = randomUUID();

  constructor(keys: number) {
    this.bits = new Uint8Array(Math.min(BYTES.least + keys * BYTES_PER_KEY, BYTES.most));
  }

  add(key: string): void {
    for (const bit of this.bitsOf(key)) this.bits[bit >>> 3] = this.byteAt(bit) | (1 << (bit & 7));
  }

  mayHave(key: string): boolean {
    return this.bitsOf(key).every((bit) => this.byteAt(bit) & (1 << (bit & 7)));
  }

  private byteAt(bit: number): number {
    return this.bits[bit >>> 3] ?? 0;
  }

  private bitsOf(key: string): number[] {
    const hash = createHash('sha256')
      .update(this.salt + key)
      .digest();
    const bits: number[] = [];
    while (bits.length < HASHES)
      bits.push(hash.readUInt32BE(4 * bits.length) % (8 * this.bits.length));
    return bits;
  }
}
