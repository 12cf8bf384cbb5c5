import type { Namespace } from './namespace';

/** Longer than it takes to repeat a write that met a passing fault. */
const LASTING_MS = 3000;
/** Twice a write's timeout. After this, nobody is trying, so nothing is known. */
const RECENT_MS = 10_000;

/** The words of a subject that are the same for all of a stream's, or of one of its tables. */
const streamOf = (subject: string): string => subject.split('.', 3).join('.');

/**
 * The streams whose last write failed. A server that has met a full disk goes on answering, but
 * may never again store anything in one stream, or in any.
 */
export class FailingWrites {
  /** Counts every write that worked. */
  successes = 0;
  private readonly streams = new Map<string, { first: number; last: number; silent: boolean }>();

  constructor(private readonly namespace: Namespace) {}

  get any(): boolean {
    return this.streams.size > 0;
  }

  /** In a cluster one stream's trouble leaves the others working, so only the leases count. */
  areLasting(clustered: boolean): boolean {
    return [...this.streams].some(
      ([stream, { first, last }]) =>
        (!clustered || stream.startsWith(this.namespace.leases.subject)) &&
        last - first >= LASTING_MS &&
        Date.now() - last < RECENT_MS,
    );
  }

  /** `silent` if the server said nothing at all meanwhile. Any answer then shows that it is back. */
  failed(subject: string, silent: boolean): void {
    const stream = streamOf(subject);
    const last = Date.now();
    this.streams.set(stream, { first: this.streams.get(stream)?.first ?? last, last, silent });
  }

  succeeded(subject: string): void {
    this.successes++;
    if (!this.any) return;
    this.streams.delete(streamOf(subject));
    for (const [stream, { silent }] of this.streams) if (silent) this.streams.delete(stream);
  }

  forget(): void {
    this.streams.clear();
  }
}
