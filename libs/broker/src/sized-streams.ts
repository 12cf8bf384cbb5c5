import type { StreamInfo } from 'nats';
import type { Namespace, Stream } from './namespace';
import type { SpareBytes } from './spare-history';

/** The rest of a stream is for the writes that finish work: retries, attempts' records, markers. */
const FULL_AT = 0.75;
/** Those stop here, which leaves room for what the broker stores with each message. */
const BRIM = 0.99;
/** Of a stream, or of the whole store. What is left above it takes a burst while history goes. */
export const HISTORY = { givesWayAt: 0.5, downTo: 0.4 };
/** Fan-out both fills and empties HELD, so all that has been accepted must still fit there. */
const HELD_STOPS_INGEST_AT = 0.25;
/** One write's part of the smallest stream, and what may be written before a new reading. */
const MODEST_SHARE = 0.05;

interface Fill {
  readonly size: number;
  readonly usedBytes: number;
}

/**
 * How full each stream is, where each has a size of its own. One that is full holds up only the stage
 * that writes to it, and so, in the end, only its own partition's ingest.
 */
export class SizedStreams {
  private readonly fills = new Map<string, Fill>();
  /** By this process, and perhaps not in the last reading. */
  private readonly unread = new Map<string, { written: number; writing: number }>();
  /** Of one copy. It is infinite if the streams have no sizes. */
  totalBytes = Infinity;
  modestBytes = Infinity;

  constructor(private readonly namespace: Namespace) {}

  get isStale(): boolean {
    for (const { written } of this.unread.values()) if (written > this.modestBytes) return true;
    return false;
  }

  /** For each stream that is over the mark, how much should go if it is history. */
  get excess(): Map<string, number> {
    const over = [...this.fills].filter(
      ([, { size, usedBytes }]) => usedBytes >= size * HISTORY.givesWayAt,
    );
    return new Map(over.map(([name, fill]) => [name, fill.usedBytes - fill.size * HISTORY.downTo]));
  }

  get takesNewWork(): boolean {
    return this.isUnder(this.namespace.held, 0, HELD_STOPS_INGEST_AT);
  }

  /** Not counting what is `spare` in each. */
  hasRoom(streams: readonly Stream[], bytes: number, spare?: SpareBytes): boolean {
    return streams.every((stream) =>
      this.isUnder(stream, bytes - (spare?.get(stream.name) ?? 0), FULL_AT),
    );
  }

  isShort(streams: readonly Stream[]): boolean {
    return streams.some((stream) => !this.isUnder(stream, 0, HISTORY.givesWayAt));
  }

  /** Counting the part that is kept for finishing work. */
  fits(streams: readonly Stream[], bytes: number): boolean {
    return streams.every((stream) => this.isUnder(stream, bytes, BRIM));
  }

  /** Call at the start of a write. Returns what to call at its end. */
  count(streams: readonly Stream[], bytes: number): () => void {
    const counts = streams.flatMap(({ name }) => this.unread.get(name) ?? []);
    for (const count of counts) count.writing += bytes;
    return () => {
      for (const count of counts) {
        count.writing -= bytes;
        count.written += bytes;
      }
    };
  }

  async read(list: () => Promise<StreamInfo[]>): Promise<void> {
    const before = [...this.unread.values()].map((count) => [count, count.written] as const);
    const sized = (await list()).filter(({ config }) => config.max_bytes > 0);
    for (const [count, written] of before) count.written -= written;
    // A cluster leaves out a stream that has no leader, whose last reading then stands.
    for (const { config, state } of sized) {
      const { name, max_bytes: size } = config;
      this.fills.set(name, { size, usedBytes: state.bytes });
      if (!this.unread.has(name)) this.unread.set(name, { written: 0, writing: 0 });
    }
    const sizes = [...this.fills.values()].map(({ size }) => size);
    this.totalBytes = sizes.reduce((sum, size) => sum + size, 0) || Infinity;
    this.modestBytes = Math.min(...sizes) * MODEST_SHARE;
  }

  /** What is `free` is what is left below the `share` of its size. */
  roomIn({ name }: Stream, share = FULL_AT): { size: number; free: number } | undefined {
    const fill = this.fills.get(name);
    if (!fill) return undefined;
    const { written = 0, writing = 0 } = this.unread.get(name) ?? {};
    return { size: fill.size, free: fill.size * share - fill.usedBytes - written - writing };
  }

  private isUnder(stream: Stream, bytes: number, share: number): boolean {
    return bytes < (this.roomIn(stream, share)?.free ?? Infinity);
  }
}
