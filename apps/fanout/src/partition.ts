import {
  type Bookmark,
  BOOKMARK_TABLE,
  type Cursor,
  cursorAt,
  type Lease,
  type LeasedWork,
  type LogMessage,
  type LogReader,
  type PartitionStreams,
  pauseAfter,
  readBookmark,
  type StateTable,
} from '@hookjet/broker';
import { sleep, within } from '@hookjet/clock';
import { NewerRecord } from '@hookjet/errors';
import type { Faults, Tracing } from '@hookjet/telemetry';
import { collapsingOf, CollapseWindows } from './collapsing/collapse-windows';
import type { FanoutMetrics, Lag } from './fanout-metrics';
import { readBatch } from './intake/batch';
import { ReadingProgress } from './intake/reading-progress';
import type { Surge } from './intake/surge';
import type { WorkspaceLookup } from './intake/workspace-lookup';
import type { FanoutPorts } from './ports';
import { BookmarkSaver } from './recording/bookmark-saver';
import { PackWriter } from './recording/pack-writer';
import { acceptanceOf, Router } from './routing/router';

/** In a surge, a partition that has caught up lets events gather for this long. */
const GATHER_MS = 75;
/** How often collapse windows and postponed workspaces are looked at, while there are any. */
const TICK_MS = 100;
/** Going back costs a new consumer, and the messages in between. */
const REREAD_INTERVAL_MS = 1000;
/** How often work that waits for another release is reported. */
const REMINDER_MS = 30_000;
/** If the broker is away at a stop, the next owner does the unfinished batch again. */
const STOP_TIMEOUT_MS = 5000;

/** What all of a process's partitions share. */
export interface PartitionDependencies extends FanoutPorts {
  readonly surge: Surge;
  readonly metrics: FanoutMetrics;
  readonly faults: Pick<Faults, 'report'>;
  readonly tracing: Pick<Tracing, 'enabled' | 'record'>;
  /** For a reading of this partition that goes on from `cursor`. */
  readonly lookupFor: (partition: number, cursor: Cursor | undefined) => WorkspaceLookup;
}

/** What is built afresh from the streams after each failure, as a new owner would. */
interface Reading {
  readonly progress: ReadingProgress;
  readonly workspaces: WorkspaceLookup;
  readonly writer: PackWriter;
  readonly windows: CollapseWindows;
  /** The last message that has been dealt with. */
  reached?: Cursor;
}

/** Turns one partition of EVENTS into packs, in order. `route` is the main path of fan-out. */
export class Partition implements LeasedWork {
  private readonly lag: Lag = { messages: 0 };
  private readonly streams: PartitionStreams;
  private readonly bookmarks: StateTable<Bookmark>;
  private readonly saver: BookmarkSaver;
  private readonly router: Router;
  private readonly running: Promise<void>;
  private reader?: LogReader;
  private stopping = false;
  private endPause?: () => void;
  private rereadAt = 0;
  private remindAt = 0;

  constructor(
    private readonly number: number,
    private readonly lease: Lease,
    private readonly uses: PartitionDependencies,
  ) {
    const { clock, settings, metrics } = uses;
    this.streams = uses.streams.of(number, lease);
    this.bookmarks = this.streams.state.table(BOOKMARK_TABLE);
    this.saver = new BookmarkSaver(this.bookmarks, clock);
    const { connection } = this.streams;
    this.router = new Router({ ...uses, connection, earlier: settings.earlier });
    metrics.lags.add(this.lag);
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.endPause?.();
    void this.reader?.close();
    const finished = this.running.then(() => this.saver.flush());
    await within(this.uses.clock, STOP_TIMEOUT_MS, finished);
    this.uses.metrics.lags.delete(this.lag);
  }

  private async run(): Promise<void> {
    const { clock, faults } = this.uses;
    for (let failures = 1; !this.stopping && !this.lease.signal.aborted; failures++) {
      try {
        const reading = await this.resume();
        while (!this.stopping) await this.read(reading);
      } catch (error) {
        if (this.stopping || this.lease.signal.aborted) return;
        faults.report(error, 'work on the streams is held up');
        const stopped = new Promise<void>((resolve) => (this.endPause = resolve));
        await within(clock, pauseAfter(error, failures), stopped);
      }
    }
  }

  private async resume(): Promise<Reading> {
    const { streams, router, number, uses } = this;
    await this.saver.flush();
    const bookmark = await readBookmark(this.bookmarks, uses.faults, number);
    this.saver.save(bookmark);
    const workspaces = uses.lookupFor(number, bookmark.cursor);
    const writer = new PackWriter(streams, uses.settings.current, uses.metrics);
    const { earlier } = uses.settings;
    const windows = new CollapseWindows({ ...uses, ...streams, earlier, router, writer });
    await windows.load();
    return { progress: new ReadingProgress(bookmark), workspaces, writer, windows };
  }

  /** Reads on until it is time to go back for postponed workspaces. */
  private async read(reading: Reading): Promise<void> {
    const { clock, surge } = this.uses;
    const { progress, workspaces, windows } = reading;
    reading.reached = progress.begin((uid) => workspaces.peek(uid) === undefined);
    const reader = (this.reader = this.streams.events.read(reading.reached));
    try {
      while (!this.stopping && !this.shouldGoBack(reading, reader)) {
        const isWaiting = progress.passedOver.size > 0 || !windows.isEmpty;
        const patience = this.remindOfNewer(reading) ? REMINDER_MS : undefined;
        await this.fanOut(await reader.next(isWaiting ? TICK_MS : patience), reading);
        await this.closeWindows(reading, reader);
        if (surge.isOn(clock.now()) && !reader.isFarBehind) await sleep(clock, GATHER_MS);
      }
    } finally {
      await reader.close();
    }
  }

  /** The bookmark moves past a message only once all that came of it is stored. */
  private async fanOut(messages: readonly LogMessage[], reading: Reading): Promise<void> {
    const { progress, workspaces, writer } = reading;
    const last = messages.at(-1);
    if (!last) return;
    if (progress.passedOver.size === 0) this.lag.since = messages[0]?.time;
    this.lag.messages = messages.length + last.pending;

    try {
      await this.route(messages, reading);
    } catch (error) {
      if (this.uses.faults.report(error, 'fan-out failed on a message') === 'outage') throw error;
      // Going one at a time finds the message at fault, which then delays no other.
      writer.discard();
      if (messages.length === 1) await this.streams.setAside.add(last, error);
      else for (const message of messages) await this.fanOut([message], reading);
    }

    reading.reached = cursorAt(last);
    workspaces.advance(reading.reached);
    progress.advance(reading.reached);
    this.saver.save(progress.bookmark);
    this.lag.messages = last.pending;
    if (progress.passedOver.size === 0) this.lag.since = last.pending > 0 ? last.time : undefined;
  }

  private async route(messages: readonly LogMessage[], reading: Reading): Promise<void> {
    const { clock, surge, settings } = this.uses;
    const { progress, workspaces, writer, windows, reached } = reading;
    const { setAside } = this.streams;
    const batch = await readBatch(messages, reached, { progress, workspaces, setAside });
    surge.count(batch.length, clock.now());
    for (const { event, sequence, index, after, workspace: current } of batch) {
      if (progress.isPassedOver(current.uid)) continue;
      const accepted = acceptanceOf(event, sequence);
      const collapsing = collapsingOf(event, current.profile);
      if (collapsing) {
        await windows.add(collapsing, [accepted.sequence, index]);
        continue;
      }
      const workspace =
        settings.earlier.peek(current, accepted) ??
        (await settings.earlier.load(current, accepted).catch(() => undefined));
      if (!workspace) {
        progress.postpone(current.uid, after());
        continue;
      }
      for (const item of this.router.route({ event, sequence, workspace })) {
        writer.add(item);
        if (writer.isFull) await writer.flush();
      }
    }
    await writer.flush();
  }

  /** A window closes only once every event accepted inside it has been read. */
  private async closeWindows(reading: Reading, reader: LogReader): Promise<void> {
    const { progress, workspaces, windows, reached } = reading;
    if (windows.isEmpty) return;
    const readUntil = reached ? Date.parse(reached.time) : 0;
    const due = windows.due(reader.caughtUp ? this.uses.clock.now() : readUntil);
    // A reader that has stalled seems to have caught up too, so the stream is asked.
    const isBehind =
      due.some(({ dueAt }) => dueAt > readUntil) &&
      (await this.streams.events.lastSequence()) > (reached?.sequence ?? 0);
    for (const window of due) {
      if (isBehind && window.dueAt > readUntil) return;
      if (this.stopping || progress.isPassedOver(window.workspace)) continue;
      const workspace = workspaces.request(window.workspace);
      if (workspace !== undefined) await windows.close(window, workspace);
    }
  }

  private shouldGoBack({ progress, workspaces }: Reading, reader: LogReader): boolean {
    const { clock, settings } = this.uses;
    if (progress.passedOver.size === 0) return false;
    const loaded = [...progress.passedOver].filter((uid) => workspaces.request(uid) !== undefined);
    if (loaded.length === 0 || (progress.isRereading && !reader.caughtUp)) return false;
    if (!settings.current.available || clock.now() < this.rereadAt) return false;
    this.rereadAt = clock.now() + REREAD_INTERVAL_MS;
    return true;
  }

  /** True while a later release's events wait in this partition. */
  private remindOfNewer({ progress, windows }: Reading): boolean {
    const { clock, faults } = this.uses;
    if (!progress.hasNewer && !windows.hasNewer) return false;
    if (clock.now() >= this.remindAt) {
      this.remindAt = clock.now() + REMINDER_MS;
      const fields = { partition: this.number };
      faults.report(new NewerRecord(), 'events wait for a later release', fields);
    }
    return true;
  }
}
