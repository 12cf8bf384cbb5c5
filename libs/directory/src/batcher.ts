import { setTimeout as sleep } from 'node:timers/promises';

interface Batch<Key, Result> {
  readonly keys: Set<Key>;
  readonly result: Promise<Result>;
}

/**
 * Gathers keys into batches that run one at a time. A caller always gets a run that began after its
 * call, so what it reads is no older than the call.
 */
export class Batcher<Key, Result> {
  private gathering?: Batch<Key, Result>;
  private previous: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly run: (keys: Key[]) => Promise<Result>,
    private readonly maxKeys = 500,
    /** How long keys gather after a run that took so long. */
    private readonly restAfter?: (durationMs: number) => number,
  ) {}

  add(key: Key): Promise<Result> {
    if (!this.gathering || this.gathering.keys.size >= this.maxKeys) this.gathering = this.open();
    this.gathering.keys.add(key);
    return this.gathering.result;
  }

  private open(): Batch<Key, Result> {
    const keys = new Set<Key>();
    let startedAt = 0;
    const result = this.previous.then(() => {
      startedAt = performance.now();
      if (this.gathering?.keys === keys) this.gathering = undefined;
      return this.run([...keys]);
    });
    const rest = (): Promise<void> | undefined =>
      this.restAfter && sleep(this.restAfter(performance.now() - startedAt));
    this.previous = result.then(rest, rest);
    return { keys, result };
  }
}
