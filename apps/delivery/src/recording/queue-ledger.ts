import type {
  Connection,
  FinishedPart,
  LedgerLine,
  QueueAddress,
  State,
  StateTable,
} from '@hookjet/broker';
import type { Clock, Timer } from '@hookjet/clock';
import type { EndpointUid } from '@hookjet/records';
import { LedgerEntry } from './ledger-entry';
import { LedgerPages } from './ledger-pages';
import { SavedMap } from './saved-map';

/** A crash repeats what was finished within this time. Thousands of queues are saved less often. */
const SAVE_DELAY_MS = { least: 250, perQueue: 0.25 };

/**
 * Keeps a partition's `LedgerEntry`s in STATE, all together so that they share a write. A queue is
 * listed before its first shared message is written, so one that is not listed has none.
 */
export class QueueLedger {
  private readonly entries = new Map<EndpointUid, LedgerEntry>();
  private readonly pages: LedgerPages;
  /** By endpoint, what a former owner finished once the pages were its successor's. */
  private readonly lateTable: StateTable<{ parts: FinishedPart[] }>;
  private readonly late: SavedMap<{ parts: FinishedPart[] }>;
  private timer?: Timer;
  private nextSave?: Promise<void>;
  private lastSave: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(
    state: State,
    connection: Connection,
    private readonly clock: Clock,
  ) {
    this.pages = new LedgerPages(state, connection);
    this.lateTable = state.table('finished');
    this.late = new SavedMap(this.lateTable);
  }

  find(endpoint: EndpointUid): LedgerEntry | undefined {
    return this.entries.get(endpoint);
  }

  /** Lists the queue, unless it is listed already. */
  of(endpoint: EndpointUid): LedgerEntry {
    const known = this.entries.get(endpoint);
    if (known) return known;
    const entry = new LedgerEntry(endpoint, this);
    this.entries.set(endpoint, entry);
    entry.listing = this.save().then(() => (entry.listing = undefined));
    // It fails only with the lease, and not every caller waits to hear that.
    entry.listing.catch(() => undefined);
    return entry;
  }

  /** Its queue has been read to the end, and has only so many deferred messages left. */
  noteDrained(endpoint: EndpointUid, messages: number): void {
    const entry = this.entries.get(endpoint);
    if (!entry) return;
    if (messages === 0 || entry.isBlank) this.entries.delete(endpoint);
    // Those are seldom shared, so a message may have been lost or set aside.
    else entry.doubt();
    this.changed();
  }

  changed(): void {
    if (this.timer || this.isClosed) return;
    const delay = Math.max(SAVE_DELAY_MS.least, SAVE_DELAY_MS.perQueue * this.entries.size);
    this.timer = this.clock.after(delay, () => {
      this.timer = undefined;
      void this.save();
    });
  }

  finished(endpoint: EndpointUid, part: FinishedPart): void {
    if (!this.isClosed) return;
    void this.late.put(endpoint, { parts: [...(this.late.get(endpoint)?.parts ?? []), part] });
  }

  /** What was exact at the last owner's stop is saved again as not so, before anything changes it. */
  async takeOver(
    queues: Promise<readonly QueueAddress[]>,
    draining: { has(endpoint: EndpointUid): boolean },
  ): Promise<void> {
    const [lines, late, left] = await Promise.all([
      this.pages.load(),
      this.lateTable.load(),
      queues,
    ]);
    const hasMessages = new Set(left.map(({ endpoint }) => endpoint));
    for (const line of lines) {
      const { endpoint } = line;
      if (hasMessages.has(endpoint))
        this.entries.set(endpoint, new LedgerEntry(endpoint, this, line));
    }
    const ended = [...late]
      .map(([key, { parts }]) => ({ endpoint: Number(key) as EndpointUid, parts }))
      .filter(({ endpoint }) => !draining.has(endpoint));
    await Promise.all([
      this.save(),
      ...ended.map(({ endpoint, parts }) => this.takeIn(endpoint, parts)),
    ]);
  }

  /** Takes in what a former owner finished at this endpoint. It rejects in an outage. */
  async reload(endpoint: EndpointUid): Promise<void> {
    const late = await this.lateTable.get(String(endpoint));
    if (late) await this.takeIn(endpoint, late.parts);
  }

  /** Saves the pages for the last time, as they are at this moment. */
  close(): Promise<void> {
    this.isClosed = true;
    this.timer?.cancel();
    const lines = this.lines(true);
    return this.lastSave.then(() => this.pages.write(lines));
  }

  /** Resolves once what has been finished since `close` is stored. */
  flush(): Promise<void> {
    return this.late.flushed();
  }

  private async takeIn(endpoint: EndpointUid, parts: readonly FinishedPart[]): Promise<void> {
    if (this.isClosed) return;
    const entry = this.entries.get(endpoint);
    for (const { sequence, stamp, indexes } of parts) {
      const known = entry?.finishedIn(sequence, stamp) ?? [];
      for (const index of indexes.filter((each) => !known.includes(each)))
        entry?.noteFinished(sequence, stamp, index);
    }
    await this.save();
    await this.lateTable.delete(String(endpoint));
  }

  /** One save is under way at a time, and all who ask meanwhile share the next. */
  private save(): Promise<void> {
    if (this.nextSave) return this.nextSave;
    if (this.isClosed) return Promise.resolve();
    this.nextSave = this.lastSave.then(() => {
      this.nextSave = undefined;
      return this.pages.write(this.lines(false));
    });
    this.lastSave = this.nextSave.catch(() => undefined);
    return this.nextSave;
  }

  private lines(isLast: boolean): LedgerLine[] {
    return [...this.entries.values()].map((entry) => entry.lineOf(isLast));
  }
}
