import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Cursor,
  cursorAt,
  type LeasedWork,
  type LogReader,
  type Message,
} from '@hookjet/broker';
import type { Assignment } from './assignment';
import { prepareBatch, type ReadyEvent } from './batch';
import type { Lag } from './fanout-metrics';
import { Holds } from './holds';
import { PackWriter } from './pack-writer';
import { ReadingProgress } from './reading-progress';

/** A crash repeats the fan-out since the last save. Saves slow down while a partition stays busy. */
const SAVE_PAUSE_MS = { first: 10, longest: 250 };
const QUIET_MS = 1000;
/** In a surge, a partition that has caught up lets events gather for this long. */
const GATHER_MS = 50;
/** How often holds and postponed workspaces are looked at, while there are any. */
const TICK_MS = 100;
const REREAD_INTERVAL_MS = 2000;
const RESTART_PAUSE_MS = 1000;
/** If the broker is away at a stop, the next owner does the unfinished batch again. */
const STOP_TIMEOUT_MS = 5000;

/** Turns one partition of EVENTS into packs, in order. */
export class PartitionWorker implements LeasedWork {
  private readonly lag: Lag = { messages: 0 };
  private readonly running: Promise<void>;
  private writer: PackWriter;
  private holds: Holds;
  private progress = new ReadingProgress({ postponed: {} });
  private reader?: LogReader;
  /** The last message of the present reading. */
  private reached?: Cursor;
  private saving?: Promise<void>;
  private unsaved = false;
  private savedAt = 0;
  private savePause = SAVE_PAUSE_MS.first;
  private releaseAt = 0;
  private stopping = false;

  constructor(private readonly assignment: Assignment) {
    this.writer = new PackWriter(assignment);
    this.holds = new Holds(assignment, this.writer);
    assignment.metrics.lags.add(this.lag);
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    void this.reader?.close();
    const finished = this.running.then(() => this.saving);
    await Promise.race([finished, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })]);
    this.assignment.metrics.lags.delete(this.lag);
  }

  /** After any fault of our own it starts again from what is stored, as a new owner would. */
  private async run(): Promise<void> {
    const { streams, partition, lease } = this.assignment;
    while (!this.stopping && !lease.signal.aborted) {
      try {
        await this.saving;
        this.progress = new ReadingProgress(await streams.bookmarks.read(partition));
        this.writer = new PackWriter(this.assignment);
        this.holds = new Holds(this.assignment, this.writer);
        await this.holds.load();
        while (!this.stopping) await this.read();
      } catch (error) {
        if (lease.signal.aborted) return;
        streams.broker.noteFailure(error);
        await sleep(RESTART_PAUSE_MS);
      }
    }
  }

  /** One reading, which ends when it is time to go back for postponed workspaces. */
  private async read(): Promise<void> {
    const { streams, partition, directory, surge } = this.assignment;
    this.reached = this.progress.begin();
    const reader = (this.reader = streams.events.read(partition, this.reached));
    let rereadAt: number | undefined;
    try {
      while (!this.stopping) {
        const waiting = this.progress.hasStalled || !this.holds.isEmpty;
        await this.fanOut(await reader.next(waiting ? TICK_MS : undefined));
        await this.releaseHolds(reader);
        if (surge.isOn(Date.now()) && !reader.isFarBehind) await sleep(GATHER_MS);
        if (!this.progress.hasStalled || !reader.caughtUp) continue;
        rereadAt ??= Date.now() + REREAD_INTERVAL_MS;
        if (directory.available && Date.now() >= rereadAt) return;
      }
    } finally {
      await reader.close();
    }
  }

  private async fanOut(messages: readonly Message[]): Promise<void> {
    const last = messages.at(-1);
    if (!last) return;
    if (!this.progress.hasStalled) this.lag.since = messages[0]?.time;
    this.lag.messages = messages.length + last.pending;

    const { router, surge } = this.assignment;
    const batch = await prepareBatch(messages, this.reached, this.progress, this.assignment);
    surge.count(batch.length, Date.now());
    for (const ready of batch) {
      if (isHeldBack(ready)) {
        await this.holdBack(ready);
        continue;
      }
      for (const item of router.route(ready)) {
        this.writer.add(item);
        if (this.writer.full) await this.writer.flush();
      }
    }
    await this.writer.flush();

    this.reached = cursorAt(last);
    this.progress.advance(this.reached);
    this.lag.messages = last.pending;
    if (!this.progress.hasStalled) this.lag.since = last.pending > 0 ? last.time : undefined;
    this.unsaved = true;
    this.saving ??= this.save();
  }

  private holdBack(ready: ReadyEvent): Promise<void> {
    const { event, sequence, index } = ready;
    return event.head.retract
      ? this.holds.retract(event, [sequence, index])
      : this.holds.hold(event, [sequence, index], collapseWindowOf(ready) ?? 0);
  }

  /** A window closes only once every event accepted inside it has been read. */
  private async releaseHolds(reader: LogReader): Promise<void> {
    if (this.holds.isEmpty || Date.now() < this.releaseAt) return;
    const readUntil = reader.caughtUp ? Date.now() : Date.parse(this.reached?.time ?? '');
    for (const group of this.holds.due(readUntil)) {
      if (this.stopping || this.progress.isStalled(group.workspace)) continue;
      const workspace = await this.assignment.directory
        .load(group.workspace)
        .catch(() => undefined);
      if (workspace !== undefined) await this.holds.release(group, workspace);
    }
    this.releaseAt = Date.now() + TICK_MS / 2;
  }

  private async save(): Promise<void> {
    const { streams, partition, lease } = this.assignment;
    if (Date.now() - this.savedAt > QUIET_MS) this.savePause = SAVE_PAUSE_MS.first;
    while (this.unsaved) {
      this.unsaved = false;
      // It fails only with the lease, and the next owner then repeats what was not saved.
      await streams.bookmarks.save(partition, this.progress.bookmark, lease).catch(() => undefined);
      this.savedAt = Date.now();
      if (!this.stopping) await sleep(this.savePause);
      this.savePause = Math.min(1.5 * this.savePause, SAVE_PAUSE_MS.longest);
    }
    this.saving = undefined;
  }
}

function collapseWindowOf({ event, workspace }: ReadyEvent): number | null | undefined {
  return workspace.profile.eventTypes?.get(event.head.type)?.collapseWindow;
}

function isHeldBack(ready: ReadyEvent): boolean {
  const { retract = false, collapseKey } = ready.event.head;
  return retract || (collapseKey !== undefined && Boolean(collapseWindowOf(ready)));
}
