import type { StateTable } from '@hookjet/broker';

/** A table of STATE, read from memory. */
export class SavedMap<Value> {
  private values = new Map<string, Value>();
  private readonly writes = new Set<Promise<void>>();

  constructor(private readonly table: StateTable<Value>) {}

  get size(): number {
    return this.values.size;
  }

  entries(): Iterable<[string, Value]> {
    return this.values.entries();
  }

  get(key: string | number): Value | undefined {
    return this.values.size === 0 ? undefined : this.values.get(String(key));
  }

  /** Changes the value in memory alone. `undefined` removes it. */
  set(key: string | number, value: Value | undefined): void {
    if (value === undefined) this.values.delete(String(key));
    else this.values.set(String(key), value);
  }

  /** Changes it in both. It fails only with the lease, so the caller need not wait. */
  put(key: string | number, value: Value | undefined): Promise<void> {
    this.set(key, value);
    return this.save(key, value);
  }

  save(key: string | number, value: Value | undefined): Promise<void> {
    const { table, writes } = this;
    const write = value === undefined ? table.delete(String(key)) : table.put(String(key), value);
    const ended: Promise<void> = write.catch(() => undefined).then(() => void writes.delete(ended));
    writes.add(ended);
    return write;
  }

  async flushed(): Promise<void> {
    await Promise.all(this.writes);
  }

  async load(): Promise<void> {
    this.values = await this.table.load();
  }

  /** Takes in what someone else has written under this key. It rejects in an outage. */
  async reload(key: string | number): Promise<void> {
    this.set(key, await this.table.get(String(key)));
  }

  /** Likewise for all the values that pass `test`. */
  async reloadWhere(test: (value: Value) => boolean): Promise<void> {
    const stored = await this.table.load();
    for (const [key, value] of this.values) if (test(value)) this.values.delete(key);
    for (const [key, value] of stored) if (test(value)) this.values.set(key, value);
  }
}
