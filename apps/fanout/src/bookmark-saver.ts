import { setTimeout as sleep } from 'node:timers/promises';
import type { Bookmark } from '@hookjet/broker';
import type { Assignment } from './assignment';

/** A crash repeats the fan-out since the last save. Saves slow down while a partition stays busy. */
const SAVE_PAUSE_MS = { first: 10, longest: 250 };
const QUIET_MS = 1000;
const SPARE_DELAY_MS = 2000;

/** Stores a partition's bookmark behind the work, so that no event waits for it. */
export class BookmarkSaver {
  private unsaved?: Bookmark;
  private saving?: Promise<void>;
  private savedAt = 0;
  private pause = SAVE_PAUSE_MS.first;
  private hurried = false;
  private spare?: Bookmark;
  private savingSpare = Promise.resolve();
  private spareTimer?: NodeJS.Timeout;

  constructor(private readonly assignment: Assignment) {}

  save(bookmark: Bookmark): void {
    this.unsaved = this.spare = bookmark;
    this.saving ??= this.keepUp();
    this.spareTimer ??= setTimeout(() => void this.saveSpare(), SPARE_DELAY_MS).unref();
  }

  /** Resolves once all is stored, or the lease has ended. */
  async flush(): Promise<void> {
    this.hurried = true;
    await Promise.all([this.saving, this.saveSpare()]);
    this.hurried = false;
  }

  private async keepUp(): Promise<void> {
    if (Date.now() - this.savedAt > QUIET_MS) this.pause = SAVE_PAUSE_MS.first;
    for (let next = this.unsaved; next; next = this.unsaved) {
      this.unsaved = undefined;
      await this.write('bookmark', next);
      this.savedAt = Date.now();
      if (!this.hurried) await sleep(this.pause);
      this.pause = Math.min(1.5 * this.pause, SAVE_PAUSE_MS.longest);
    }
    this.saving = undefined;
  }

  private saveSpare(): Promise<void> {
    clearTimeout(this.spareTimer);
    this.spareTimer = undefined;
    const { spare } = this;
    this.spare = undefined;
    if (spare) this.savingSpare = this.savingSpare.then(() => this.write('spare', spare));
    return this.savingSpare;
  }

  /** It fails only with the lease, and the next owner then repeats what was not saved. */
  private write(key: 'bookmark' | 'spare', bookmark: Bookmark): Promise<void> {
    const { streams, partition, lease } = this.assignment;
    return streams.bookmarks.save(partition, key, bookmark, lease).catch(() => undefined);
  }
}
