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
  ) {}

  add(key: Key): Promise<Result> {
    if (!this.gathering || this.gathering.keys.size >= this.maxKeys) this.gathering = this.open();
    this.gathering.keys.add(key);
    return this.gathering.result;
  }

  private open(): Batch<Key, Result> {
    const keys = new Set<Key>();
    const result = this.previous.then(() => {
      if (this.gathering?.keys === keys) this.gathering = undefined;
      return this.run([...keys]);
    });
    this.previous = result.catch(() => undefined);
    return { keys, result };
  }
}
