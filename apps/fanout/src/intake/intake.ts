import type { EventStream, LogReader } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { WorkspaceUid } from '@hookjet/records';
import type { Lag } from '../fanout-metrics';
import type { Backlogs } from './backlogs';
import { Rereadings } from './rereadings';
import type { Surge } from './surge';
import type { WorkspaceLookup } from './workspace-lookup';

/** In a surge, a partition that has caught up lets events gather for this long. */
const GATHER_MS = 75;

interface Dependencies {
  readonly clock: Clock;
  readonly events: EventStream;
  readonly backlogs: Backlogs;
  readonly workspaces: WorkspaceLookup;
  readonly surge: Surge;
  readonly onNews: () => void;
}

/** Reads a partition of EVENTS into its workspaces' backlogs. */
export class Intake {
  private readonly reader: LogReader;
  private readonly rereadings: Rereadings;
  /** When the first reading last had messages. */
  takenAt = 0;
  /** How many messages lay beyond the last that was taken. */
  private unread = 0;
  private gathersFrom?: number;
  /** The last `take` left what had arrived. */
  isGathering = false;

  constructor(private readonly uses: Dependencies) {
    const { events, backlogs, clock, onNews } = uses;
    this.reader = events.read(backlogs.cursor, onNews);
    this.rereadings = new Rereadings(backlogs, events, clock, onNews);
  }

  /** How much longer events are to gather, or 0. They begin to when this is first asked. */
  gatherMs(): number {
    const now = this.uses.clock.now();
    if (!this.uses.surge.isOn(now) || this.reader.isFarBehind) return 0;
    this.gathersFrom ??= now;
    return Math.min(GATHER_MS, Math.max(0, this.gathersFrom + GATHER_MS - now));
  }

  get lag(): Lag {
    const { cursor, all } = this.uses.backlogs;
    const since = this.unread > 0 && cursor ? [Date.parse(cursor.time)] : [];
    const workspaces = all.map(({ key, doneUntil }) => [key, doneUntil || this.takenAt] as const);
    const reached = cursor?.sequence ?? 0;
    const first = Math.min(reached, ...all.map(({ place }) => place?.after?.sequence ?? 0));
    return {
      since: Math.min(...since, ...workspaces.map(([, time]) => time)),
      messages: this.unread + reached - first,
      workspaces,
    };
  }

  /** Second readings go first, so that one that is only a little behind can catch up. */
  async take(): Promise<void> {
    const { backlogs, workspaces, surge, clock } = this.uses;
    await this.rereadings.advance();
    this.isGathering = this.gatherMs() > 0;
    const messages = this.isGathering || backlogs.ofVersion ? [] : this.reader.take();
    const last = messages.at(-1);
    if (!last) return;
    this.takenAt = clock.now();
    this.gathersFrom = undefined;
    this.unread = last.pending;
    surge.count(await backlogs.read(messages), this.takenAt);
    if (backlogs.cursor) workspaces.advance(backlogs.cursor);
  }

  /** Of these, the ones whose workspace has had every event from before `dueAt` fanned out. */
  async havePassed<Due extends { readonly workspace: WorkspaceUid; readonly dueAt: number }>(
    candidates: readonly Due[],
  ): Promise<Due[]> {
    const { backlogs, events } = this.uses;
    const { cursor } = backlogs;
    if (candidates.length === 0 || backlogs.ofVersion) return [];
    const readUntil = cursor ? Date.parse(cursor.time) : 0;
    // A reader that has stalled seems to have caught up too, so the stream is asked.
    const hasReadAll =
      this.reader.caughtUp &&
      candidates.some(({ dueAt }) => dueAt > readUntil) &&
      (await events.lastSequence()) <= (cursor?.sequence ?? 0);
    const ofAll = hasReadAll ? Infinity : readUntil;
    return candidates.filter(
      ({ workspace, dueAt }) => dueAt <= (backlogs.get(workspace)?.doneUntil ?? ofAll),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.reader.close(), this.rereadings.close()]);
  }
}
