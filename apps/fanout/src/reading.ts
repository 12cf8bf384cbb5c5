import type { Bookmark, PartitionStreams } from '@hookjet/broker';
import { sleep, type Timer } from '@hookjet/clock';
import { NewerRecord } from '@hookjet/errors';
import type { Faults, Tracing } from '@hookjet/telemetry';
import { CollapseWindows } from './collapsing/collapse-windows';
import type { FanoutMetrics, PartitionReport } from './fanout-metrics';
import { Backlogs } from './intake/backlogs';
import { Intake } from './intake/intake';
import type { Surge } from './intake/surge';
import type { WorkspaceLookup } from './intake/workspace-lookup';
import type { FanoutLimits, FanoutPorts } from './ports';
import type { BookmarkSaver } from './recording/bookmark-saver';
import { PackWriter } from './recording/pack-writer';
import { Placement } from './recording/placement';
import { Router } from './routing/router';
import { Jobs } from './turns/jobs';
import type { Pace } from './turns/pace';
import { Turns } from './turns/turns';

/** How often collapse windows and waiting workspaces are looked at, while there are any. */
const TICK_MS = 100;
/** How often backlogs are reported and heavy workspaces looked at, while there are any. */
const REVIEW_MS = 1000;
/** How often work that waits for another release is reported. */
const REMINDER_MS = 30_000;

/** What all of a process's partitions share. */
export interface SharedParts extends FanoutPorts {
  readonly limits: FanoutLimits;
  readonly surge: Surge;
  readonly pace: Pace;
  readonly metrics: FanoutMetrics;
  readonly faults: Pick<Faults, 'report'>;
  readonly tracing: Pick<Tracing, 'enabled' | 'record'>;
}

interface PartitionParts {
  readonly number: number;
  readonly streams: PartitionStreams;
  readonly saver: BookmarkSaver;
  readonly workspaces: WorkspaceLookup;
}

/** One partition's fan-out from a bookmark on. It is built afresh after a failure, as by a new owner. */
export class Reading {
  private readonly backlogs: Backlogs;
  private readonly intake: Intake;
  private readonly windows: CollapseWindows;
  private readonly placement: Placement;
  private readonly jobs: Jobs;
  private readonly turns: Turns;
  private hasNews = false;
  private endRest?: () => void;
  private reviewAt = 0;
  private remindAt = 0;

  constructor(
    bookmark: Bookmark,
    private readonly partition: PartitionParts,
    private readonly uses: SharedParts,
  ) {
    const { streams, workspaces, saver } = partition;
    const { limits, settings, metrics } = uses;
    const onNews = (workspaces.onLoaded = (): void => this.wake());
    const backlogs = (this.backlogs = new Backlogs(bookmark, {
      heldBytes: limits.heldBytes,
      setAside: streams.setAside,
      onMarker: (workspace, revision) => workspaces.noteMarker(workspace, revision),
      onEvents: (key) => this.turns.add(key),
    }));
    const router = new Router({ ...uses, ...streams, earlier: settings.earlier });
    const windows = (this.windows = new CollapseWindows({
      ...uses,
      ...streams,
      workspaces,
      router,
    }));
    const placement = (this.placement = new Placement(streams, limits.sharedCost));
    this.jobs = new Jobs(bookmark.partway, { backlogs, workspaces, windows, router });
    this.turns = new Turns({
      ...uses,
      storage: streams.storage,
      placement,
      jobs: this.jobs,
      writer: new PackWriter(streams, { limits, settings: settings.current, metrics, placement }),
      onStored: () => {
        const { cursor, postponed } = backlogs;
        saver.save({ cursor, postponed, partway: this.turns.partway });
      },
    });
    this.intake = new Intake({ ...uses, events: streams.events, backlogs, workspaces, onNews });
  }

  async run(): Promise<void> {
    const { intake, windows, turns } = this;
    try {
      await Promise.all([this.jobs.load(), turns.review()]);
      while (!turns.isStopping) {
        this.hasNews = false;
        await intake.take();
        for (const window of await intake.havePassed(windows.due())) {
          windows.willClose(window);
          turns.add(window.workspace);
        }
        await turns.round();
        await this.review();
        if (!turns.hasWork) await this.rest();
      }
    } finally {
      await intake.close();
    }
  }

  stop(): void {
    this.turns.isStopping = true;
    this.wake();
  }

  report(): PartitionReport {
    const { intake, placement, backlogs } = this;
    return {
      lag: intake.lag,
      heavy: placement.heavyCount,
      events: new Map(backlogs.all.map(({ key, bytes }) => [key, bytes])),
      packs: placement.packedBytes,
    };
  }

  private async review(): Promise<void> {
    const now = this.uses.clock.now();
    this.remindOfNewer(now);
    if (now < this.reviewAt) return;
    this.reviewAt = now + REVIEW_MS;
    if (this.placement.heavyCount > 0) await this.turns.review();
    const { events, packs } = this.report();
    this.partition.streams.storage.report('events', events);
    this.partition.streams.storage.report('packs', packs);
  }

  private remindOfNewer(now: number): void {
    if (now < this.remindAt || !(this.backlogs.hasNewer || this.windows.hasNewer)) return;
    this.remindAt = now + REMINDER_MS;
    const fields = { partition: this.partition.number };
    this.uses.faults.report(new NewerRecord(), 'events wait for a later release', fields);
  }

  private async rest(): Promise<void> {
    const { clock } = this.uses;
    const gatherMs = this.intake.gatherMs();
    if (gatherMs > 0) return sleep(clock, gatherMs);
    if (this.hasNews || this.intake.isGathering) return;
    let timer: Timer | undefined;
    await new Promise<void>((resolve) => {
      this.endRest = resolve;
      timer = clock.after(this.restMs, resolve);
    });
    timer?.cancel();
  }

  private get restMs(): number {
    const { turns, windows, backlogs, placement, reviewAt } = this;
    if (!turns.isEmpty || !windows.isEmpty || backlogs.behind.length > 0) return TICK_MS;
    // One more review follows any work, so that the last report is of an empty backlog.
    return placement.heavyCount > 0 || this.intake.takenAt > reviewAt - 2 * REVIEW_MS
      ? REVIEW_MS
      : REMINDER_MS;
  }

  private wake(): void {
    this.hasNews = true;
    this.endRest?.();
  }
}
