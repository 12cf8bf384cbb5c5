import { type Connection, RETRIES } from '@hookjet/broker';
import type { Clock, Timer } from '@hookjet/clock';
import { type Delivery, type PendingDelivery, SHARED, type WorkspaceUid } from '@hookjet/records';
import type { Cohort } from '../sharing/window';
import type { WorkspaceShare } from '../sharing/workspace-share';
import type { WorkspaceShares } from '../sharing/workspace-shares';
import { SharedProgress } from './shared-progress';
import { type SubjectDependencies, SubjectIntake } from './subject-intake';
import type { Source } from './unacked-delivery';

/** How soon a subject that is held up by something other than its turn is looked at again. */
const LOOK_AGAIN_MS = 50;
/** How often workspaces' own subjects are counted, and the idle ones closed. */
const REVIEW_MS = 5000;
/** Of a workspace's deliveries that wait to be written to its queues. A stop must write them all. */
const UNQUEUED_BYTES = 16 * 1024 * 1024;

interface Destination {
  readonly share: WorkspaceShare;
  accept(pending: PendingDelivery, source: Source, cohort: Cohort | undefined): void;
}

interface Dependencies extends SubjectDependencies {
  readonly clock: Clock;
  readonly connection: Connection;
  readonly shares: WorkspaceShares;
  readonly laneOf: (delivery: Delivery) => Destination;
}

interface OwnSubject {
  readonly intake: SubjectIntake;
  /** As last counted. */
  packs: number;
  /** Whether word of a pack has come since the last review. */
  isWanted: boolean;
  closing?: Promise<void>;
}

/** Opens a partition's packs: the shared subject's, each heavy workspace's and the retries', each in its turn. */
export class PackIntake {
  private readonly own = new Map<WorkspaceUid, OwnSubject>();
  private readonly progress: SharedProgress;
  private shared?: SubjectIntake;
  private retries?: SubjectIntake;
  private lookTimer?: Timer;
  private reviewTimer?: Timer;
  private unsubscribe?: () => void;
  private stopped = false;

  constructor(private readonly uses: Dependencies) {
    this.progress = new SharedProgress(uses.dispatch, uses.clock, () => this.advance());
  }

  async start(): Promise<void> {
    const { dispatch, halfOpen } = this.uses;
    await Promise.all([dispatch.takeOver(), halfOpen.load()]);
    if (this.stopped) return;
    this.shared = this.readShared();
    this.retries = this.readRetries();
    this.unsubscribe = dispatch.onOwnPack((workspace) => this.want(workspace));
    await this.reconcile();
  }

  /** The stream's subjects are the truth, since word of a pack can be lost. */
  async reconcile(): Promise<void> {
    if (!this.shared) return;
    const sizes = await this.uses.dispatch.sizes();
    for (const workspace of sizes.keys()) if (workspace !== SHARED) this.want(workspace);
    for (const [workspace, subject] of this.own) subject.packs = sizes.get(workspace) ?? 0;
  }

  stop(): void {
    this.stopped = true;
    this.unsubscribe?.();
    this.lookTimer?.cancel();
    this.reviewTimer?.cancel();
    for (const intake of this.intakes) intake.stop();
  }

  async saveProgress(): Promise<void> {
    await Promise.all(this.intakes.map((intake) => intake.saveProgress()));
  }

  async close(): Promise<void> {
    const own = [...this.own.values()].map(
      ({ intake, closing }) => closing ?? intake.reader.close(),
    );
    await Promise.all([this.shared?.reader.close(), this.retries?.reader.close(), ...own]);
  }

  lagMs(now: number): number {
    return Math.max(0, ...this.intakes.map(({ first }) => now - (first?.time ?? now)));
  }

  /** About how many deliveries each heavy workspace has in packs. */
  backlogs(): [WorkspaceUid, number][] {
    return [...this.own].map(([workspace, { packs, intake }]) => [
      workspace,
      intake.first ? packs * intake.packSize : 0,
    ]);
  }

  private get intakes(): SubjectIntake[] {
    const own = [...this.own.values()].map(({ intake }) => intake);
    return this.shared && this.retries ? [this.shared, this.retries, ...own] : own;
  }

  private readShared(): SubjectIntake {
    const { capacity, laneOf } = this.uses;
    return new SubjectIntake(
      SHARED,
      {
        mayOpen: () => capacity.hasMemoryForShared || this.lookAgain(),
        mayAccept: (waiter) => capacity.sharedWindow.mayTake(waiter),
        accept(pending, source): void {
          const lane = laneOf(pending.delivery);
          lane.accept(pending, source, lane.share.enterSharedWindow(pending));
        },
        opened: (sequence) => this.progress.opened(sequence),
      },
      this.uses,
    );
  }

  /** They are seldom due yet, so each takes its place in the window only when it is sent. */
  private readRetries(): SubjectIntake {
    const { capacity, laneOf } = this.uses;
    return new SubjectIntake(
      RETRIES,
      {
        mayOpen: () => capacity.hasMemoryForShared || this.lookAgain(),
        mayAccept: () => true,
        accept: (pending, source) => laneOf(pending.delivery).accept(pending, source, undefined),
      },
      this.uses,
    );
  }

  private readOwn(workspace: WorkspaceUid): SubjectIntake {
    const { shares, laneOf, connection } = this.uses;
    const share = shares.use(workspace);
    const isNext = (sequence: number): boolean =>
      this.progress.hasPassed(sequence, this.shared?.first?.sequence);
    const hasRoom = (): boolean =>
      share.hasMemoryForNew &&
      share.unqueuedBytes < Math.min(UNQUEUED_BYTES, connection.modestBytes);
    return new SubjectIntake(
      workspace,
      {
        mayOpen: (sequence) => (isNext(sequence) && hasRoom()) || this.lookAgain(),
        mayAccept: (waiter) => share.window.mayTake(waiter),
        accept(pending, source): void {
          const lane = laneOf(pending.delivery);
          lane.accept(pending, source, lane.share.enterWindow(pending));
        },
      },
      this.uses,
    );
  }

  private want(workspace: WorkspaceUid): void {
    if (this.stopped) return;
    const known = this.own.get(workspace);
    if (known) known.isWanted = true;
    else this.own.set(workspace, { intake: this.readOwn(workspace), packs: 0, isWanted: true });
    this.reviewTimer ??= this.uses.clock.after(REVIEW_MS, () => this.review());
  }

  private review(): void {
    this.reviewTimer = undefined;
    for (const [workspace, subject] of this.own) {
      if (subject.closing) continue;
      if (!subject.isWanted && subject.intake.isIdle) this.closeOwn(workspace, subject);
      subject.isWanted = false;
    }
    if (this.own.size === 0) return;
    this.reviewTimer = this.uses.clock.after(REVIEW_MS, () => this.review());
    // It fails only with the lease.
    this.reconcile().catch(() => undefined);
  }

  private closeOwn(workspace: WorkspaceUid, subject: OwnSubject): void {
    subject.intake.stop();
    subject.closing = subject.intake.reader.close().then(() => {
      this.own.delete(workspace);
      this.uses.shares.stopUsing(workspace);
      if (subject.isWanted) this.want(workspace);
    });
  }

  private lookAgain(): false {
    this.lookTimer ??= this.uses.clock.after(LOOK_AGAIN_MS, () => {
      this.lookTimer = undefined;
      this.advance();
    });
    return false;
  }

  private advance(): void {
    for (const intake of this.intakes) intake.advance();
  }
}
