import assert from 'node:assert';
import type { QueueAddress, Renewal } from '@hookjet/broker';
import type { EndpointSnapshot } from '@hookjet/directory';
import type { Bans } from '@hookjet/policy';
import type { EndpointUid, PendingDelivery } from '@hookjet/records';
import type { Waiter } from '@hookjet/shares';
import { type Source, UnackedDelivery } from '../intake/unacked-delivery';
import type { LaneReport } from '../metrics/backlog-gauges';
import type { WorkspaceSettings } from '../ports';
import { Recorder, type RecorderDependencies } from '../recording/recorder';
import { type EndpointState, isCapWaived, isOff, PATIENCE_MS } from '../rules/decisions';
import { isAheadOfAcks, mayGather, mayHoldMore, readAhead } from '../rules/read-ahead';
import { Attempts } from '../sending/attempts';
import type { Cohort } from '../sharing/window';
import type { WorkspaceShare } from '../sharing/workspace-share';
import { EndpointLookup } from './endpoint-lookup';
import { EndpointQueue, type QueueDependencies, type QueueListener } from './endpoint-queue';
import { QueueRewrite, type RewriteDependencies } from './queue-rewrite';
import { Screening, type ScreeningDependencies } from './screening';
import { Starter, type StarterDependencies } from './starter';
import { canWait, isNew, isQueued, WaitingRoom } from './waiting-room';

export interface LaneDependencies
  extends
    QueueDependencies,
    RecorderDependencies,
    StarterDependencies,
    ScreeningDependencies,
    RewriteDependencies {
  readonly settings: WorkspaceSettings;
  /** The endpoints at which an earlier owner of the partition still has attempts open. */
  readonly draining: { has(endpoint: EndpointUid): boolean };
}

/**
 * Everything in memory for one endpoint. Each delivery is screened, waits for its turn, and is
 * started, or else is queued. `rules/decisions.ts` says which is which.
 */
export class Lane implements QueueListener, Waiter {
  readonly queue: EndpointQueue;
  readonly recorder: Recorder;
  readonly attempts: Attempts;
  private readonly waiting: WaitingRoom;
  private readonly screening: Screening;
  private readonly starter: Starter;
  private readonly lookup: EndpointLookup;
  private readonly rewrite: QueueRewrite;
  /** As it was last seen; null once it is deleted. */
  private endpoint?: EndpointSnapshot | null;
  private state?: { -readonly [Field in keyof EndpointState]: EndpointState[Field] };
  private wasOff = false;
  private advancing = false;
  private stopped = false;

  constructor(
    readonly address: QueueAddress,
    readonly share: WorkspaceShare,
    private readonly uses: LaneDependencies,
  ) {
    this.queue = new EndpointQueue(address, this, uses);
    this.recorder = new Recorder(this.queue.writer, share, uses);
    this.attempts = new Attempts(this.recorder, share, uses);
    this.waiting = new WaitingRoom(this, uses.clock);
    this.screening = new Screening(this, this.waiting, uses);
    this.starter = new Starter(this, this.waiting, uses);
    this.lookup = new EndpointLookup(uses.settings, address, () => this.advance());
    this.rewrite = new QueueRewrite(this, () => this.bansForRewrite(), uses);
  }

  get lastStartedAt(): number {
    return this.starter.admission.lastStartedAt;
  }

  /** Whether a stop now could leave a delivery in the streams that has its next record already. */
  get owesAck(): boolean {
    return this.recorder.owesAck || this.rewrite.isWalking;
  }

  get heldRetries(): number {
    return this.waiting.heldRetries - this.waiting.packedRetries;
  }

  isIdle(now: number): boolean {
    if (this.rewrite.holdsQueue || !this.recorder.isEmpty) return false;
    return this.queue.isEmpty && this.starter.admission.unansweredUntil < now;
  }

  accept(pending: PendingDelivery, source: Source, cohort?: Cohort): void {
    this.take(pending, source, cohort);
    this.advance();
  }

  take(pending: PendingDelivery, source: Source, cohort?: Cohort): void {
    const unacked = new UnackedDelivery(pending, source, this.uses.clock.now());
    unacked.cohort = cohort;
    this.recorder.take(unacked);
    this.lookup.require(pending.revision);
    this.waiting.arrivals.push(unacked);
  }

  room(): number {
    if (isAheadOfAcks(this.queue.unacked, this.starter.admission)) return 0;
    const wanted = this.ask(readAhead);
    return wanted > 0 && this.share.memory.mayTake(this) ? wanted : 0;
  }

  mayHoldMore(): boolean {
    return this.ask(mayHoldMore);
  }

  hasEnough(): boolean {
    return this.ask(readAhead) === 0;
  }

  hasMemoryToGather(): boolean {
    return mayGather(this.share, this.uses.connection.modestBytes);
  }

  handBack(): void {
    this.waiting.deferRetries();
  }

  rewound(): void {
    this.waiting.releaseRetries();
  }

  /** One whose settings are not known may be suspended. */
  isCapWaived(): boolean {
    const { endpoint } = this;
    return !endpoint || isCapWaived(endpoint, this.uses.clock.now());
  }

  /** An ordered endpoint keeps its head in memory, where a manual retry can reach it. */
  wantsNothingUntil(): number {
    if (this.rewrite.holdsQueue || this.uses.draining.has(this.address.endpoint)) return Infinity;
    const { endpoint } = this;
    if (!endpoint || this.wasOff) return 0;
    if (!endpoint.ordered && this.screening.renewal.isOn(this.uses.clock.now())) return 0;
    if (endpoint.suspended) return Infinity;
    return endpoint.ordered ? 0 : this.uses.health.of(endpoint).backOffUntil;
  }

  /** Does all that can be done now. Whatever may have changed that calls it. */
  advance(): void {
    assert(!this.advancing, 'a lane was advanced from within');
    this.advancing = true;
    try {
      this.dealWithWaiting();
    } catch (error) {
      this.stall(error);
    } finally {
      this.advancing = false;
    }
  }

  /** Does what only the passing of time calls for. */
  sweep(now: number): void {
    const { waiting, queue } = this;
    try {
      this.starter.noticeSlowAttempts(now);
      if (this.lookup.unavailable) this.lookup.load();
      this.screening.banCheck.mayAskAgain();
      this.advance();
      const oldest = waiting.ready.find(canWait) ?? waiting.arrivals.find(canWait);
      if (oldest && now - oldest.waitsSince > PATIENCE_MS) this.moveToQueue(canWait);
      const onlyWaits = this.recorder.size === waiting.length + waiting.heldRetries;
      if (onlyWaits && queue.closeForWait(now)) waiting.abandon(isQueued);
      queue.review(now);
      queue.openIfDue(now);
      this.rewrite.resume(now);
    } catch (error) {
      this.stall(error);
    }
  }

  /** An ordered queue is left a while to empty by itself, since it sends nothing while it is rewritten. */
  renew({ before, isOverdue }: Renewal): void {
    const { endpoint } = this;
    if (this.stopped || !endpoint || this.rewrite.holdsQueue) return;
    // With nothing ready, what comes first may be on its way to being cancelled.
    const isStuck = !this.wasOff && (endpoint.suspended || this.waiting.ready.length > 0);
    if (!endpoint.ordered) this.screening.renewal.ask(before, this.uses.clock.now());
    else if (isOverdue && isStuck) this.rewrite.begin(before);
    this.advance();
  }

  /** Starts nothing more, and leaves what waits in the queue. Open attempts run on. */
  stop(): void {
    this.stopped = true;
    this.starter.stop();
    this.queue.stopReading();
    if (this.uses.lease.valid()) this.waiting.passOnRetries();
    this.advance();
  }

  report(now: number): LaneReport {
    const { endpoint, queue, waiting } = this;
    const { workspace } = this.lookup;
    const first = (waiting.ready.first ?? waiting.arrivals.first)?.progress;
    return {
      names: endpoint && workspace ? { workspace: workspace.id, endpoint: endpoint.id } : undefined,
      open: this.starter.admission.open,
      backlog: queue.backlog,
      waitingRetries: queue.waitingRetries + waiting.packedRetries,
      oldestAgeMs: first ? now - (first.dueAt ?? first.runStartedAt) : 0,
      failures: (endpoint && this.uses.health.failuresOf(endpoint)?.failures) ?? 0,
      hasConsumer: queue.hasConsumer,
    };
  }

  /** A delivery leaves its list only once it has been dealt with, so that a throw loses none. */
  private dealWithWaiting(): void {
    const { lease, draining, clock } = this.uses;
    const { waiting, screening } = this;
    const { arrivals, ready } = waiting;
    const now = clock.now();
    screening.release(now);
    if (waiting.length + waiting.heldRetries === 0 && this.queue.isEmpty) return;
    if (!lease.valid()) return waiting.abandon(() => true);
    if (this.stopped || draining.has(this.address.endpoint)) {
      this.moveToQueue(isNew);
      return waiting.abandon(isQueued);
    }
    const endpoint = this.lookup.current();
    if (endpoint === undefined)
      return this.lookup.unavailable ? this.moveToQueue(isNew) : undefined;
    this.notice(endpoint);

    for (let next = arrivals.first; next; next = arrivals.first) {
      const state = endpoint && this.stateOf(endpoint);
      if (!screening.takes(next, state, now) && state) waiting.place(next, state, now);
      arrivals.shift();
    }
    for (let next = ready.first; next; next = ready.first) {
      const state = endpoint && this.stateOf(endpoint);
      if (!screening.takes(next, state, now) && !(state && this.takeTurn(next, state, now))) break;
      ready.shift();
    }
    if (endpoint && !endpoint.ordered) screening.renewal.moveOld(screening.bans, now);
    this.queue.resume();
  }

  /** Says whether it has left the line. */
  private takeTurn(pending: UnackedDelivery, state: EndpointState, now: number): boolean {
    return this.screening.isKnownNotBanned(pending)
      ? this.starter.start(pending, state, now)
      : this.screening.stepsAside(pending, state, now);
  }

  /** Undefined while a rewrite must wait. */
  private bansForRewrite(): Bans | null | undefined {
    const { lease, draining } = this.uses;
    const isOurs = !this.stopped && lease.valid() && !draining.has(this.address.endpoint);
    if (!isOurs || this.queue.isBeingRead || this.lookup.current() === undefined) return undefined;
    return this.lookup.workspace?.bans ?? null;
  }

  /** It is wanted several times for each delivery, so one object is brought up to date. Keep none of it. */
  private stateOf(endpoint: EndpointSnapshot): EndpointState {
    const state = (this.state ??= {} as EndpointState as NonNullable<Lane['state']>);
    state.endpoint = endpoint;
    state.admission = this.starter.admission;
    state.queue = this.queue.state;
    state.health = this.uses.health.of(endpoint);
    state.isBeingRewritten = this.rewrite.isOn;
    state.shareIsTight = this.share.isTight;
    state.shareIsFull = !this.share.hasMemoryForNew;
    return state;
  }

  /** Puts a question about reading to its rule. */
  private ask<Answer>(rule: (...facts: Parameters<typeof readAhead>) => Answer): Answer {
    const { endpoint, waiting } = this;
    const { held } = this.screening.hastened;
    const all = { length: waiting.length + held.length, bytes: waiting.bytes + held.bytes };
    return rule(endpoint ? this.stateOf(endpoint) : undefined, all, this.share.isTight);
  }

  /** Waiting retries are with the broker, and must be read again to be cancelled or dropped. */
  private notice(endpoint: EndpointSnapshot | null): void {
    const { waiting, screening } = this;
    const before = this.endpoint;
    const off = !endpoint || isOff(this.stateOf(endpoint));
    const wasOffBetween = before && endpoint && before.enabledRevision !== endpoint.enabledRevision;
    if (wasOffBetween || (off && !this.wasOff)) this.queue.rewind();
    if (!endpoint?.active || !endpoint.ordered || wasOffBetween) this.rewrite.giveUp();
    this.endpoint = endpoint;
    if (endpoint?.suspended)
      for (const each of waiting.ready.extract(isNew)) waiting.enqueue(each, false);
    if (endpoint) screening.hastened.notice(endpoint);
    screening.bans = this.lookup.workspace?.bans ?? null;
    this.wasOff = off;
  }

  /** After a fault of ours this endpoint's work waits in its queue, where it delays no other. */
  private stall(error: unknown): void {
    this.uses.faults.report(error, "an endpoint's deliveries wait", this.address);
    this.waiting.moveToQueue(isNew, true);
  }

  /** It keeps their order, unless that cannot matter. */
  private moveToQueue(which: (pending: UnackedDelivery) => boolean): void {
    this.waiting.moveToQueue(which, this.lookup.current()?.ordered ?? true);
  }
}
