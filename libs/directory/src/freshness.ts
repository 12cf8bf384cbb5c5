/** How a cached copy stands against the revisions that have been heard of. */
export class Freshness {
  /** The revision that was read; below any real one until the first read. */
  loaded = -1;
  /** Above `loaded` when a change that published its marker was rolled back. */
  private satisfied = -1;
  private wanted = 0;

  get isStale(): boolean {
    return this.satisfied < this.wanted;
  }

  satisfies(revision: number): boolean {
    return this.satisfied >= revision && !this.isStale;
  }

  /** Whether all that had been heard of when `want` returned `target` has since been read. */
  hasReached(target: number): boolean {
    return this.satisfied >= target;
  }

  want(revision: number): number {
    return (this.wanted = Math.max(this.wanted, revision));
  }

  /** Postgres holds something else than was read, such as an older backup. */
  invalidate(): void {
    this.satisfied = -1;
  }

  /** `target` is what was wanted before the read waited for open changes. */
  record(revision: number, target: number): void {
    this.loaded = revision;
    this.satisfied = Math.max(revision, target);
  }
}
