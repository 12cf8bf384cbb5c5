import type { Bookmark, LastMatch, Storage } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import { isOfVersion } from '../intake/backlogs';
import type { PackWriter } from '../recording/pack-writer';
import type { Placement } from '../recording/placement';
import type { Step } from '../routing/steps';
import type { Job, Jobs } from './jobs';
import type { Pace } from './pace';

/** A turn ends after this long, or with a full pack. */
const TURN_MS = 10;

/** Of a workspace that has something to do. */
interface Work {
  readonly key: WorkspaceUid;
  job?: Job;
}

/** Why a turn ended. */
type Ending = 'done' | 'more' | 'waits';

interface Dependencies {
  readonly clock: Clock;
  readonly pace: Pace;
  readonly jobs: Jobs;
  readonly writer: PackWriter;
  readonly placement: Placement;
  readonly storage: Storage;
  readonly faults: Pick<Faults, 'report'>;
  /** All that has been done so far is in the next stream. */
  readonly onStored: () => void;
}

/**
 * Gives a partition's workspaces turns, which can end even inside an event. In each round every light
 * workspace that has just got work has one, and then one of those that need more.
 */
export class Turns {
  private readonly byWorkspace = new Map<WorkspaceUid, Work>();
  private fresh: Work[] = [];
  private readonly busy: Work[] = [];
  private waiting: Work[] = [];
  /** No turn begins after this. */
  isStopping = false;

  constructor(private readonly uses: Dependencies) {}

  get hasWork(): boolean {
    return this.fresh.length + this.busy.length > 0;
  }

  get isEmpty(): boolean {
    return this.byWorkspace.size === 0;
  }

  get partway(): Bookmark['partway'] {
    const marks = new Map<string, LastMatch>(this.uses.jobs.inherited);
    for (const { job } of this.byWorkspace.values()) {
      if (job?.acceptance && job.endpoint > 0)
        marks.set(job.acceptance, [job.recipient, job.endpoint]);
    }
    return marks.size > 0 ? Object.fromEntries(marks) : undefined;
  }

  /** A workspace has something to do. */
  add(key: WorkspaceUid): void {
    if (this.byWorkspace.has(key)) return;
    const work = { key, job: undefined };
    this.byWorkspace.set(key, work);
    this.lineUp(work);
  }

  async round(): Promise<void> {
    for (const work of this.waiting.splice(0)) this.lineUp(work);
    for (const work of this.fresh.splice(0)) await this.giveTurn(work);
    await this.store();
    for (let next = this.busy.shift(); next; next = this.busy.shift()) {
      if ((await this.giveTurn(next)) !== 'waits') break;
    }
    await this.store();
  }

  /** Lets the heavy workspaces whose packs are all finished be light again. */
  review(): Promise<void> {
    return this.uses.placement.look((key) => this.byWorkspace.has(key));
  }

  private lineUp(work: Work): void {
    const isLight = this.uses.placement.subjectOf(work.key) === SHARED;
    (isLight ? this.fresh : this.busy).push(work);
  }

  private async giveTurn(work: Work): Promise<Ending> {
    const { pace, storage } = this.uses;
    while (!pace.mayWork()) await pace.nextStretch;
    const mayGo = !this.isStopping && storage.hasRoomForPacks(work.key);
    const ending = mayGo ? await this.takeTurn(work) : 'waits';
    if (ending === 'done') this.byWorkspace.delete(work.key);
    else (ending === 'more' ? this.busy : this.waiting).push(work);
    return ending;
  }

  /** The main path of fan-out. A job's mark moves only when its next step is asked for. */
  private async takeTurn(work: Work): Promise<Ending> {
    const { clock, jobs, writer, placement } = this.uses;
    const { key } = work;
    let endsAt = clock.monotonic() + TURN_MS;
    let sharesPack = !writer.isEmpty;
    for (let steps = 0; (work.job ??= jobs.next(key)); steps++) {
      const { job } = work;
      const next = job.next ?? this.stepOf(job);
      const step = (job.next = next instanceof Promise ? await next : next);
      if (step === undefined) {
        jobs.finish(job);
        work.job = undefined;
        if (clock.monotonic() >= endsAt && (work.job = jobs.next(key))) return 'more';
        continue;
      }
      // In another pack, a delivery would need another copy of its body.
      const isFree = typeof step === 'object' && writer.bytesOf(step) === 0;
      if (steps > 0 && !isFree && clock.monotonic() >= endsAt) return 'more';

      if (typeof step === 'object') {
        const subject = placement.subjectOf(key);
        if (!writer.hasRoomFor(step, subject)) {
          if (!sharesPack) return 'more';
          await this.store();
          // The wait was for the others' deliveries, and must not cost it its turn.
          endsAt = clock.monotonic() + TURN_MS;
          sharesPack = false;
        }
        writer.add(step, subject, job.sequence);
      } else if (typeof step === 'number') {
        if (!isOfVersion(key) && !placement.admit(key, step)) await this.makeRoom(key, step);
      } else if (step === 'store') {
        await this.store();
      }
      job.next = undefined;
      if (step === 'wait') return 'waits';
    }
    return 'done';
  }

  /** Undefined once the job is done. */
  private stepOf(job: Job): Step | undefined | Promise<Step | undefined> {
    try {
      const next = (job.steps ??= this.uses.jobs.stepsOf(job))?.next();
      if (!(next instanceof Promise)) return next ? (next.value as Step | undefined) : 'wait';
      return next.then(
        ({ value }) => value as Step | undefined,
        (error: unknown) => this.recover(job, error),
      );
    } catch (error) {
      return this.recover(job, error);
    }
  }

  /** Only an outage holds up the partition. */
  private recover(job: Job, error: unknown): Step {
    if (this.uses.faults.report(error, 'fan-out failed on an event') === 'outage') throw error;
    job.steps = this.uses.jobs.afterFault(job, error);
    return 'pause';
  }

  /** What it had on the shared subject may have been sent by now. If not, it is heavy. */
  private async makeRoom(key: WorkspaceUid, cost: number): Promise<void> {
    const { placement } = this.uses;
    await this.store();
    await this.review();
    if (!placement.admit(key, cost)) placement.makeHeavy(key);
  }

  private async store(): Promise<void> {
    await this.uses.writer.flush();
    this.uses.onStored();
  }
}
