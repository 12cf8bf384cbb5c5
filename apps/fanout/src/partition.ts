import {
  type Bookmark,
  BOOKMARK_TABLE,
  type Cursor,
  type Lease,
  type LeasedWork,
  type PartitionStreams,
  pauseAfter,
  readBookmark,
  type StateTable,
} from '@hookjet/broker';
import { within } from '@hookjet/clock';
import type { WorkspaceLookup } from './intake/workspace-lookup';
import { Reading, type SharedParts } from './reading';
import { BookmarkSaver } from './recording/bookmark-saver';

/** If the broker is away at a stop, the next owner makes the unfinished pack again. */
const STOP_TIMEOUT_MS = 5000;

export interface PartitionDependencies extends SharedParts {
  /** For a reading of this partition that goes on from `cursor`. */
  readonly lookupFor: (partition: number, cursor: Cursor | undefined) => WorkspaceLookup;
}

/** One partition's fan-out, from taking its lease to handing it on. */
export class Partition implements LeasedWork {
  private readonly streams: PartitionStreams;
  private readonly bookmarks: StateTable<Bookmark>;
  private readonly saver: BookmarkSaver;
  private readonly running: Promise<void>;
  private reading?: Reading;
  private stopping = false;
  private endPause?: () => void;

  constructor(
    private readonly number: number,
    private readonly lease: Lease,
    private readonly uses: PartitionDependencies,
  ) {
    this.streams = uses.streams.of(number, lease);
    this.bookmarks = this.streams.state.table(BOOKMARK_TABLE);
    this.saver = new BookmarkSaver(this.bookmarks, uses.clock);
    uses.metrics.partitions.set(this, () => this.reading?.report());
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.endPause?.();
    this.reading?.stop();
    const finished = this.running.then(() => this.saver.flush());
    await within(this.uses.clock, STOP_TIMEOUT_MS, finished);
    this.uses.metrics.partitions.delete(this);
  }

  private async run(): Promise<void> {
    const { clock, faults } = this.uses;
    for (let failures = 1; !this.stopping && !this.lease.signal.aborted; failures++) {
      try {
        await this.read();
      } catch (error) {
        if (this.stopping || this.lease.signal.aborted) return;
        faults.report(error, 'work on the streams is held up');
        const stopped = new Promise<void>((resolve) => (this.endPause = resolve));
        await within(clock, pauseAfter(error, failures), stopped);
      }
    }
  }

  private async read(): Promise<void> {
    const { streams, saver, number, uses } = this;
    await saver.flush();
    const bookmark = await readBookmark(this.bookmarks, uses.faults, number);
    saver.save(bookmark);
    if (this.stopping) return;
    const workspaces = uses.lookupFor(number, bookmark.cursor);
    this.reading = new Reading(bookmark, { number, streams, saver, workspaces }, uses);
    await this.reading.run();
  }
}
