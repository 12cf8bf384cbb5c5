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

  /**
   * `target` is what was wanted before the read made sure that no change was open. False if the
   * read brought nothing new, as when another has overtaken it.
   */
  record(revision: number, target: number): boolean {
    const isNews = this.satisfied < 0 ? revision !== this.loaded : revision > this.loaded;
    if (isNews) this.loaded = revision;
    this.satisfied = Math.max(this.satisfied, revision, target);
    return isNews;
  }
}
