import { isDeepStrictEqual } from 'node:util';
import type { Bookmark, StateTable } from '@hookjet/broker';
import { type Clock, sleep, type Timer } from '@hookjet/clock';

/** A crash repeats the fan-out since the last save. Saves slow down while a partition stays busy. */
const SAVE_PAUSE_MS = { first: 10, longest: 250 };
const QUIET_MS = 1000;
const SPARE_DELAY_MS = 2000;

/** Stores a partition's bookmark behind the work, so that no event waits for it. */
export class BookmarkSaver {
  private latest?: Bookmark;
  private unsaved?: Bookmark;
  private saving?: Promise<void>;
  private savedAt = 0;
  private pause = SAVE_PAUSE_MS.first;
  private hurried = false;
  private spare?: Bookmark;
  private savingSpare = Promise.resolve();
  private spareTimer?: Timer;

  constructor(
    private readonly table: StateTable<Bookmark>,
    private readonly clock: Clock,
  ) {}

  save(bookmark: Bookmark): void {
    if (isDeepStrictEqual(bookmark, this.latest)) return;
    this.latest = bookmark;
    this.unsaved = this.spare = bookmark;
    this.saving ??= this.keepUp();
    this.spareTimer ??= this.clock.after(SPARE_DELAY_MS, () => void this.saveSpare());
  }

  /** Resolves once all is stored, or the lease has ended. */
  async flush(): Promise<void> {
    this.hurried = true;
    await Promise.all([this.saving, this.saveSpare()]);
    this.hurried = false;
  }

  private async keepUp(): Promise<void> {
    if (this.clock.now() - this.savedAt > QUIET_MS) this.pause = SAVE_PAUSE_MS.first;
    for (let next = this.unsaved; next; next = this.unsaved) {
      this.unsaved = undefined;
      await this.write('bookmark', next);
      this.savedAt = this.clock.now();
      if (!this.hurried) await sleep(this.clock, this.pause);
      this.pause = Math.min(1.5 * this.pause, SAVE_PAUSE_MS.longest);
    }
    this.saving = undefined;
  }

  private saveSpare(): Promise<void> {
    this.spareTimer?.cancel();
    this.spareTimer = undefined;
    const { spare } = this;
    this.spare = undefined;
    if (spare) this.savingSpare = this.savingSpare.then(() => this.write('spare', spare));
    return this.savingSpare;
  }

  /** It fails only with the lease, and the next owner then repeats what was not saved. */
  private write(key: 'bookmark' | 'spare', bookmark: Bookmark): Promise<void> {
    return this.table.put(key, bookmark).catch(() => undefined);
  }
}
