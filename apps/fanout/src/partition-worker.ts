import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Cursor,
  cursorAt,
  type LeasedWork,
  type LogReader,
  type Message,
  pauseAfter,
} from '@hookjet/broker';
import { NewerRecord } from '@hookjet/errors';
import type { Assignment } from './assignment';
import { prepareBatch, type ReadyEvent } from './batch';
import { BookmarkSaver } from './bookmark-saver';
import type { Lag } from './fanout-metrics';
import { type Holding, holdingOf } from './holding';
import { type Group, Holds, type Place } from './holds';
import { PackWriter } from './pack-writer';
import { ReadingProgress } from './reading-progress';
import { acceptanceOf } from './router';

/** In a surge, a partition that has caught up lets events gather for this long. */
const GATHER_MS = 50;
/** How often holds and postponed workspaces are looked at, while there are any. */
const TICK_MS = 100;
const REREAD_INTERVAL_MS = 2000;
/** How often work that waits for another build is reported, and a faulty hold is tried again. */
const REMINDER_MS = 30_000;
/** If the broker is away at a stop, the next owner does the unfinished batch again. */
const STOP_TIMEOUT_MS = 5000;

/** Turns one partition of EVENTS into packs, in order. */
export class PartitionWorker implements LeasedWork {
  private readonly lag: Lag = { messages: 0 };
  private readonly running: Promise<void>;
  private readonly saver: BookmarkSaver;
  private readonly writer: PackWriter;
  private holds: Holds;
  private progress = new ReadingProgress({ postponed: {} });
  private reader?: LogReader;
  /** The last message of the present reading. */
  private reached?: Cursor;
  private releaseAt = 0;
  private remindAt = 0;
  private readonly stopped = new AbortController();

  constructor(private readonly assignment: Assignment) {
    this.saver = new BookmarkSaver(assignment);
    this.writer = new PackWriter(assignment);
    this.holds = new Holds(assignment, this.writer);
    assignment.metrics.lags.add(this.lag);
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopped.abort();
    void this.reader?.close();
    const finished = this.running.then(() => this.saver.flush());
    await Promise.race([finished, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })]);
    this.assignment.metrics.lags.delete(this.lag);
  }

  private get stopping(): boolean {
    return this.stopped.signal.aborted;
  }

  /** After any failure it starts again from what is stored, as a new owner would. */
  private async run(): Promise<void> {
    const { streams, partition, lease } = this.assignment;
    for (let failures = 1; !this.stopping && !lease.signal.aborted; failures++) {
      try {
        await this.saver.flush();
        this.progress = new ReadingProgress(await streams.bookmarks.read(partition));
        this.saver.save(this.progress.bookmark);
        this.writer.discard();
        this.holds = new Holds(this.assignment, this.writer);
        await this.holds.load();
        while (!this.stopping) await this.read();
      } catch (error) {
        if (lease.signal.aborted) return;
        streams.broker.noteFailure(error);
        await sleep(pauseAfter(error, failures), undefined, { signal: this.stopped.signal }).catch(
          () => undefined,
        );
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
        const patience = this.remindOfNewer() ? REMINDER_MS : undefined;
        await this.fanOut(await reader.next(waiting ? TICK_MS : patience));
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

    try {
      await this.route(messages);
    } catch (error) {
      const { streams, lease, faults } = this.assignment;
      if (faults.report(error, 'fan-out failed on a message') === 'outage') throw error;
      // Going one at a time finds the message at fault, which then holds up no other.
      this.writer.discard();
      if (messages.length === 1) await streams.setAside.keep(last, error, lease.signal);
      else for (const message of messages) await this.fanOut([message]);
    }

    this.reached = cursorAt(last);
    this.progress.advance(this.reached);
    this.lag.messages = last.pending;
    if (!this.progress.hasStalled) this.lag.since = last.pending > 0 ? last.time : undefined;
    this.saver.save(this.progress.bookmark);
  }

  private async route(messages: readonly Message[]): Promise<void> {
    const { router, surge, earlier } = this.assignment;
    const batch = await prepareBatch(messages, this.reached, this.progress, this.assignment);
    surge.count(batch.length, Date.now());
    for (const ready of batch) {
      const { event, sequence, workspace: now } = ready;
      if (this.progress.isStalled(now.uid)) continue;
      const holding = holdingOf(event, now.profile);
      if (holding) {
        await this.holdBack(holding, ready);
        continue;
      }
      const accepted = acceptanceOf(event, sequence);
      const workspace =
        earlier.peek(now, accepted) ?? (await earlier.load(now, accepted).catch(() => undefined));
      if (!workspace) {
        this.progress.postpone(now.uid, ready.after());
        continue;
      }
      for (const item of router.route({ event, sequence, workspace })) {
        this.writer.add(item);
        if (this.writer.full) await this.writer.flush();
      }
    }
    await this.writer.flush();
  }

  private holdBack({ event, window }: Holding, { sequence, index }: ReadyEvent): Promise<void> {
    const place: Place = [acceptanceOf(event, sequence).sequence, index];
    return event.head.retract
      ? this.holds.retract(event, place)
      : this.holds.hold(event, place, window);
  }

  /** A window closes only once every event accepted inside it has been read. */
  private async releaseHolds(reader: LogReader): Promise<void> {
    if (this.holds.isEmpty || Date.now() < this.releaseAt) return;
    const readUntil = reader.caughtUp ? Date.now() : Date.parse(this.reached?.time ?? '');
    for (const group of this.holds.due(readUntil)) {
      if (this.stopping || this.progress.isStalled(group.workspace)) continue;
      await this.release(group);
    }
    this.releaseAt = Date.now() + TICK_MS / 2;
  }

  private async release(group: Group): Promise<void> {
    const { faults } = this.assignment;
    try {
      await this.holds.release(group);
    } catch (error) {
      this.writer.discard();
      if (faults.report(error, 'held events could not be sent') === 'outage') return;
      group.faultyUntil = Date.now() + REMINDER_MS;
    }
  }

  /** True while a later release's events wait in this partition. */
  private remindOfNewer(): boolean {
    if (!this.progress.hasNewer && !this.holds.hasNewer) return false;
    if (Date.now() >= this.remindAt) {
      this.remindAt = Date.now() + REMINDER_MS;
      const { faults, partition } = this.assignment;
      faults.report(new NewerRecord(), 'events wait for a later release', { partition });
    }
    return true;
  }
}
