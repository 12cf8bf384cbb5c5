import type { Bookmark, LastMatch } from '@hookjet/broker';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import type { Bans } from '@hookjet/policy';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import {
  ALL_SENT,
  collapsingOf,
  type CollapseWindows,
  type Window,
} from '../collapsing/collapse-windows';
import type { Backlog, PlacedEvent } from '../intake/backlog';
import type { Backlogs } from '../intake/backlogs';
import type { WorkspaceLookup } from '../intake/workspace-lookup';
import { acceptanceOf, decide, type Router } from '../routing/router';
import type { Mark, Step } from '../routing/steps';

/** One event to route or hold, or one collapse window to close. */
export interface Job extends Mark {
  /** Of the event that it may send. */
  readonly acceptance?: Stamp;
  /** Where that event is in EVENTS. */
  readonly sequence: number;
  readonly subject: Backlog | Window;
  steps?: Iterator<Step> | AsyncIterator<Step>;
  /** The step that it had come to when its turn ended. */
  next?: Step;
}

interface Dependencies {
  readonly backlogs: Backlogs;
  readonly workspaces: WorkspaceLookup;
  readonly windows: CollapseWindows;
  readonly router: Router;
}

/** Says what a workspace is to do next, and what is to become of it. */
export class Jobs {
  /** The events that the last owner left partway, until their turn comes. */
  readonly inherited: Map<string, LastMatch>;

  constructor(
    partway: Bookmark['partway'],
    private readonly uses: Dependencies,
  ) {
    this.inherited = new Map(Object.entries(partway ?? {}));
  }

  /** The last owner may have removed a window, and ended before it could take back that one's mark. */
  async load(): Promise<void> {
    const { windows } = this.uses;
    await windows.load();
    for (const [acceptance, [, endpoint]] of this.inherited) {
      if (endpoint === ALL_SENT && !windows.holds(acceptance)) this.inherited.delete(acceptance);
    }
  }

  /** A window that is due comes first, since the events that wait were stored after it ended. */
  next(key: WorkspaceUid): Job | undefined {
    const window = this.uses.windows.nextToClose(key);
    const last = window?.members.at(-1);
    if (window) return this.jobFor(window, last?.acceptance, last?.place[0]);
    const backlog = this.uses.backlogs.get(key);
    const first = backlog?.first;
    return first && this.jobFor(backlog, first.event.head.acceptance, first.origin.sequence);
  }

  /** Nothing while the workspace is being loaded. A deleted workspace's events are just dropped. */
  stepsOf(job: Job): Job['steps'] {
    const { workspaces, windows } = this.uses;
    const { subject } = job;
    if ('members' in subject) {
      const workspace = workspaces.request(subject.workspace);
      return workspace === undefined ? undefined : windows.close(subject, workspace, job);
    }
    const placed = subject.first;
    const workspace = placed && workspaces.request(placed.event.head.workspace);
    if (!placed || !workspace) return workspace === null ? [].values() : undefined;
    const { bans } = workspace;
    const { acceptance, retract } = placed.event.head;
    // A retraction sends nothing, and must still take back what it names.
    return bans?.mayCover(acceptance) && !retract
      ? this.unlessBanned(placed, workspace, bans, job)
      : this.routeOrHold(placed, workspace, job);
  }

  finish({ subject }: Job): void {
    if ('members' in subject) this.uses.windows.closed(subject);
    else this.uses.backlogs.shift(subject);
  }

  /** After a fault of ours an event is set aside, by these steps, and a window is tried again later. */
  afterFault({ subject }: Job, error: unknown): Iterator<Step> {
    if ('members' in subject) this.uses.windows.postpone(subject);
    const placed = 'members' in subject ? undefined : subject.first;
    if (!placed) return [].values();
    const { event, origin } = placed;
    // Without a decision it would not be in the log, where an erasure looks for it.
    const decision = decide(event, { outcome: 'set_aside', reason: String(error) });
    return [{ event, sequence: origin.sequence, error }, decision].values();
  }

  private jobFor(subject: Job['subject'], acceptance?: Stamp, sequence = 0): Job {
    const job = {
      subject,
      acceptance,
      sequence,
      recipient: 0,
      endpoint: 0,
      steps: undefined,
      next: undefined,
    };
    const last = acceptance && this.inherited.size > 0 && this.inherited.get(acceptance);
    if (!last) return job;
    this.inherited.delete(acceptance);
    return { ...job, recipient: last[0], endpoint: last[1] };
  }

  private async *unlessBanned(
    placed: PlacedEvent,
    workspace: WorkspaceSnapshot,
    bans: Bans,
    mark: Mark,
  ): AsyncGenerator<Step> {
    const { event } = placed;
    const outcome = yield* this.uses.workspaces.outcomeUnder(bans, event);
    if (outcome) yield decide(event, { outcome });
    else yield* this.routeOrHold(placed, workspace, mark);
  }

  private routeOrHold(
    placed: PlacedEvent,
    workspace: WorkspaceSnapshot,
    mark: Mark,
  ): Generator<Step> | AsyncGenerator<Step> {
    const collapsing = collapsingOf(placed.event, workspace.profile);
    if (!collapsing) return this.route(placed, workspace, mark);
    const { sequence } = acceptanceOf(placed.event, placed.origin.sequence);
    return this.uses.windows.add(collapsing, [sequence, placed.index]);
  }

  private *route(
    { event, origin: { sequence } }: PlacedEvent,
    current: WorkspaceSnapshot,
    mark: Mark,
  ): Generator<Step> {
    const workspace = yield* this.uses.workspaces.at(current, acceptanceOf(event, sequence));
    yield* this.uses.router.route({ event, sequence, workspace }, mark);
  }
}
