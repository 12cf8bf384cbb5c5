import assert from 'node:assert';
import { pauseAfter, type QueueAddress, type Renewal } from '@hookjet/broker';
import type { Timer } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import type { Bans } from '@hookjet/policy';
import type { EndpointUid, PendingDelivery } from '@hookjet/records';
import type { Waiter } from '@hookjet/shares';
import { type Source, UnackedDelivery } from '../intake/unacked-delivery';
import type { LaneReport } from '../metrics/backlog-gauges';
import type { WorkspaceSettings } from '../ports';
import { Recorder, type RecorderDependencies } from '../recording/recorder';
import { afterAnswer, afterFault, afterStart, NO_ATTEMPTS } from '../rules/admission';
import {
  earliestStart,
  type EndpointState,
  isCapWaived,
  isOff,
  PATIENCE_MS,
  placeOfNew,
  readAhead,
  triage,
} from '../rules/decisions';
import { type AttemptDependencies, type AttemptResult, Attempts } from '../sending/attempts';
import type { Cohort } from '../sharing/window';
import type { WorkspaceShare } from '../sharing/workspace-share';
import { BanCheck } from './ban-check';
import { EndpointLookup } from './endpoint-lookup';
import { EndpointQueue, type QueueDependencies, type QueueListener } from './endpoint-queue';
import { Gate, type Pass } from './gate';
import { HastenedRetries } from './hastened-retries';
import { ManualRetries } from './manual-retries';
import { QueueRenewal } from './queue-renewal';
import { QueueRewrite, type RewriteDependencies } from './queue-rewrite';
import type { RateLimits } from './rate-limits';
import { WaitingList } from './waiting-list';

export interface LaneDependencies
  extends QueueDependencies, RecorderDependencies, AttemptDependencies, RewriteDependencies {
  readonly settings: WorkspaceSettings;
  readonly rateLimits: RateLimits;
  /** The endpoints at which an earlier owner of the partition still has attempts open. */
  readonly draining: { has(endpoint: EndpointUid): boolean };
}

/** How long a delivery steps aside for, if it cannot be found out whether it is banned. */
const IN_DOUBT_MS = 5000;

const NO_RECORD_NEEDED = Promise.resolve();
const isNew = (pending: UnackedDelivery): boolean => !pending.isQueued;
const isQueued = (pending: UnackedDelivery): boolean => pending.isQueued;
const isNewManual = (pending: UnackedDelivery): boolean => isNew(pending) && !!pending.manual;
const canWait = (pending: UnackedDelivery): boolean => isNew(pending) && !pending.manual;

/**
 * Everything in memory for one endpoint. It starts the attempts that may go now, and queues what
 * must wait. `rules/decisions.ts` says which is which.
 */
export class Lane implements QueueListener, Waiter {
  readonly queue: EndpointQueue;
  readonly recorder: Recorder;
  readonly attempts: Attempts;
  private readonly gate: Gate;
  private readonly lookup: EndpointLookup;
  private readonly banCheck: BanCheck;
  private readonly manual: ManualRetries;
  private readonly hastened: HastenedRetries;
  private readonly renewal: QueueRenewal;
  private readonly rewrite: QueueRewrite;
  /** Not looked at yet, as when the endpoint's settings are being loaded. */
  private readonly arrivals = new WaitingList();
  /** Waiting for their turn. */
  private readonly ready = new WaitingList();
  private admission = NO_ATTEMPTS;
  /** As it was last seen; null once it is deleted. */
  private endpoint?: EndpointSnapshot | null;
  private bans: Bans | null = null;
  private wasOff = false;
  private faults = 0;
  private timer?: Timer;
  private advancing = false;
  private stopped = false;

  constructor(
    readonly address: QueueAddress,
    readonly share: WorkspaceShare,
    private readonly uses: LaneDependencies,
  ) {
    this.queue = new EndpointQueue(address, this, uses);
    this.recorder = new Recorder(this.queue, share, uses);
    this.attempts = new Attempts(this.recorder, share, uses);
    this.gate = new Gate(address.workspace, share, uses.rateLimits, this);
    this.lookup = new EndpointLookup(uses.settings, address, () => this.advance());
    this.banCheck = new BanCheck(uses.banLookup, () => this.advance());
    this.manual = new ManualRetries(this, this.arrivals, this.ready, uses);
    this.hastened = new HastenedRetries(this, this.arrivals, uses);
    this.renewal = new QueueRenewal(this.queue, this.ready, this.recorder, this.banCheck);
    this.rewrite = new QueueRewrite(this, () => this.bansForRewrite(), uses);
  }

  get lastStartedAt(): number {
    return this.admission.lastStartedAt;
  }

  /** Whether a stop now could leave a delivery in the streams that has its next record already. */
  get owesAck(): boolean {
    return this.recorder.owesAck || this.rewrite.isWalking;
  }

  isIdle(now: number): boolean {
    if (this.rewrite.holdsQueue) return false;
    return this.recorder.isEmpty && this.queue.isEmpty && this.admission.unansweredUntil < now;
  }

  accept(pending: PendingDelivery, source: Source, cohort?: Cohort): void {
    const unacked = new UnackedDelivery(pending, source, this.uses.clock.now());
    unacked.cohort = cohort;
    this.recorder.take(unacked);
    this.lookup.require(pending.revision);
    this.arrivals.push(unacked);
    this.advance();
  }

  room(): number {
    const { arrivals, ready, endpoint } = this;
    const { held, holdsReadingBack } = this.hastened;
    if (holdsReadingBack) return 0;
    const waiting = {
      length: arrivals.length + ready.length + held.length,
      bytes: arrivals.bytes + ready.bytes + held.bytes,
    };
    const state = endpoint ? this.stateOf(endpoint) : undefined;
    const wanted = readAhead(state, waiting, this.share.isTight);
    return wanted > 0 && this.share.memory.mayTake(this) ? wanted : 0;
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
    if (!endpoint.ordered && this.renewal.isOn(this.uses.clock.now())) return 0;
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
    try {
      if (this.attempts.logSlow(now)) this.admission = { ...this.admission, slow: true };
      if (this.lookup.unavailable) this.lookup.load();
      this.banCheck.mayAskAgain();
      this.advance();
      const oldest = this.ready.find(canWait) ?? this.arrivals.find(canWait);
      if (oldest && now - oldest.arrivedAt > PATIENCE_MS) this.moveToQueue(canWait);
      const onlyWaits = this.recorder.size === this.ready.length + this.arrivals.length;
      if (onlyWaits && this.queue.closeForWait(now)) this.abandon(isQueued);
      this.queue.review(now);
      this.queue.openIfDue(now);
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
    const isStuck = !this.wasOff && (endpoint.suspended || this.ready.length > 0);
    if (!endpoint.ordered) this.renewal.ask(before, this.uses.clock.now());
    else if (isOverdue && isStuck) this.rewrite.begin(before);
    this.advance();
  }

  /** Starts nothing more, and leaves what waits in the queue. Open attempts run on. */
  stop(): void {
    this.stopped = true;
    this.timer?.cancel();
    this.queue.stopReading();
    this.advance();
  }

  report(now: number): LaneReport {
    const { endpoint, queue } = this;
    const { workspace } = this.lookup;
    const first = (this.ready.first ?? this.arrivals.first)?.progress;
    return {
      names: endpoint && workspace ? { workspace: workspace.id, endpoint: endpoint.id } : undefined,
      open: this.admission.open,
      backlog: queue.backlog,
      waitingRetries: queue.waitingRetries,
      oldestAgeMs: first ? now - (first.dueAt ?? first.runStartedAt) : 0,
      failures: (endpoint && this.uses.health.failuresOf(endpoint)?.failures) ?? 0,
      hasConsumer: queue.hasConsumer,
    };
  }

  /** A delivery leaves its list only once it has been dealt with, so that a throw loses none. */
  private dealWithWaiting(): void {
    const { lease, draining, clock } = this.uses;
    this.manual.release();
    this.hastened.release();
    if (this.arrivals.length + this.ready.length === 0 && this.queue.isEmpty) return;
    if (!lease.valid()) return this.abandon(() => true);
    if (this.stopped || draining.has(this.address.endpoint)) {
      this.moveToQueue(isNew);
      return this.abandon(isQueued);
    }
    const endpoint = this.lookup.current();
    if (endpoint === undefined)
      return this.lookup.unavailable ? this.moveToQueue(isNew) : undefined;
    this.notice(endpoint);

    const now = clock.now();
    for (let next = this.arrivals.first; next; next = this.arrivals.first) {
      const state = endpoint && this.stateOf(endpoint);
      if (!this.endWithoutAttempt(next, state, now) && state) this.place(next, state, now);
      this.arrivals.shift();
    }
    for (let next = this.ready.first; next; next = this.ready.first) {
      const state = endpoint && this.stateOf(endpoint);
      if (!this.endWithoutAttempt(next, state, now) && !(state && this.takeTurn(next, state, now)))
        break;
      this.ready.shift();
    }
    if (endpoint && !endpoint.ordered) this.renewal.moveOld(this.bans, now);
    this.queue.resume();
  }

  /** Undefined while a rewrite must wait. */
  private bansForRewrite(): Bans | null | undefined {
    const { lease, draining } = this.uses;
    const isOurs = !this.stopped && lease.valid() && !draining.has(this.address.endpoint);
    if (!isOurs || this.queue.isBeingRead || this.lookup.current() === undefined) return undefined;
    return this.lookup.workspace?.bans ?? null;
  }

  private stateOf(endpoint: EndpointSnapshot): EndpointState {
    return {
      endpoint,
      admission: this.admission,
      queue: this.queue.state,
      health: this.uses.health.of(endpoint),
      isBeingRewritten: this.rewrite.isOn,
      shareIsTight: this.share.isTight,
      shareIsFull: !this.share.hasMemoryForNew,
    };
  }

  /** Waiting retries are with the broker, and must be read again to be cancelled or dropped. */
  private notice(endpoint: EndpointSnapshot | null): void {
    const before = this.endpoint;
    const off = !endpoint || isOff(this.stateOf(endpoint));
    const wasOffBetween = before && endpoint && before.enabledRevision !== endpoint.enabledRevision;
    if (wasOffBetween || (off && !this.wasOff)) this.queue.rewind();
    if (!endpoint?.active || !endpoint.ordered || wasOffBetween) this.rewrite.giveUp();
    if (endpoint?.suspended)
      for (const each of this.ready.extract(isNew)) this.enqueue(each, false);
    if (endpoint) this.hastened.notice(endpoint);
    this.endpoint = endpoint;
    this.bans = this.lookup.workspace?.bans ?? null;
    this.wasOff = off;
  }

  /** Ends a delivery that is not to be sent from memory, and says whether it did. */
  private endWithoutAttempt(
    pending: UnackedDelivery,
    state: EndpointState | null,
    now: number,
  ): boolean {
    const { recorder } = this;
    const { runs, limits } = this.uses;
    const progress = runs.progressOf(pending);
    if (!state || !progress) {
      // Its endpoint is gone, with its log, or a manual retry has taken its place.
      recorder.ackAfter(pending, NO_RECORD_NEEDED);
      return true;
    }
    if (this.bans && this.banCheck.isBanned(pending, this.bans)) {
      pending.progress = progress;
      recorder.ackAfter(pending, recorder.cancelled(pending));
      return true;
    }
    // One that waits behind its own ordered head has lost `manual`, and must still go only once.
    if ((pending.manual ?? pending.once) && this.manual.takes(pending, state)) return true;
    if (runs.isInPlace(pending)) pending.manual = undefined;
    pending.progress = progress;
    if (this.hastened.takes(pending, state, now)) return true;

    const verdict = triage(pending, state, limits.backlogMaxAge, now);
    if (verdict === 'cancel') recorder.ackAfter(pending, recorder.cancelled(pending));
    if (verdict === 'expire') recorder.ackAfter(pending, recorder.dead(pending, 'expired'));
    if (verdict === 'defer' && this.renewal.covers(pending, now)) return false;
    if (verdict === 'defer') this.postpone(pending, pending.progress.dueAt ?? now);
    return verdict !== 'send';
  }

  private place(pending: UnackedDelivery, state: EndpointState, now: number): void {
    const place = pending.isQueued ? 'last' : placeOfNew(pending, state, this.ready, now);
    if (place === 'last') this.ready.push(pending);
    else if (place === 'first') this.ready.putFirst(pending, isNewManual);
    else this.enqueue(pending, state.endpoint.ordered);
  }

  /** Says whether it has left the line. One that may be banned keeps its place while that is asked. */
  private takeTurn(pending: UnackedDelivery, state: EndpointState, now: number): boolean {
    const { bans, banCheck } = this;
    if (!bans || banCheck.isBanned(pending, bans) === false) return this.start(pending, state, now);
    banCheck.ask(this.ready, bans, now);
    if (state.endpoint.ordered || now - (pending.inDoubtSince ??= now) < PATIENCE_MS) return false;
    this.postpone(pending, now + IN_DOUBT_MS);
    return true;
  }

  /** Starts an attempt unless something keeps it back, and says whether it did. */
  private start(pending: UnackedDelivery, state: EndpointState, now: number): boolean {
    const { runs, sender, lease, clock } = this.uses;
    const { endpoint } = state;
    const wait = earliestStart(pending, runs.isHastened(pending), state, now) - now;
    if (wait > 0) {
      this.timer?.cancel();
      // A time that is further off is left to the sweeps.
      if (wait < PATIENCE_MS) this.timer = clock.after(wait, () => this.advance());
      return false;
    }
    if (!sender.isReady(endpoint) || !lease.valid()) return false;
    const pass = this.gate.pass(pending, endpoint);
    if (!pass) return false;

    assert(!endpoint.ordered || this.admission.open === 0, 'an ordered endpoint has one attempt');
    this.admission = afterStart(this.admission, pending.body.length, now);
    this.attempts.make(pending, endpoint, pass.sent).then(
      (result) => this.answered(pending, endpoint, result, pass),
      (error: unknown) => this.putBack(pending, endpoint, error, pass),
    );
    return true;
  }

  /** The slot is given back in the same step as a failed head returns, so nothing overtakes it. */
  private answered(
    pending: UnackedDelivery,
    endpoint: EndpointSnapshot,
    { answer, staysFirst }: AttemptResult,
    pass: Pass,
  ): void {
    const now = this.uses.clock.now();
    this.admission = afterAnswer(
      this.admission,
      pending.body.length,
      answer,
      endpoint.profile,
      now,
    );
    pass.answered();
    if (staysFirst) this.ready.putFirst(pending);
    const { paused, backOffUntil } = this.uses.health.of(endpoint);
    if (paused || backOffUntil > now) this.moveToQueue(canWait, this.arrivals.length > 0);
    this.advance();
  }

  /** A fault of ours spends no attempt: the delivery waits in the queue, and is tried again. */
  private putBack(
    pending: UnackedDelivery,
    endpoint: EndpointSnapshot,
    error: unknown,
    pass: Pass,
  ): void {
    const fields = { endpoint: endpoint.id, event: pending.delivery.eventId };
    this.uses.faults.report(error, 'an attempt could not be made', fields);
    const until = this.uses.clock.now() + pauseAfter(error, ++this.faults);
    const staysFirst = endpoint.ordered && pending.isQueued;
    this.attempts.close(pending);
    this.admission = afterFault(this.admission, pending.body.length, staysFirst ? until : 0);
    pass.answered();
    if (staysFirst) this.ready.putFirst(pending);
    else this.postpone(pending, until);
    this.advance();
  }

  /** After a fault of ours this endpoint's work waits in its queue, where it delays no other. */
  private stall(error: unknown): void {
    this.uses.faults.report(error, "an endpoint's deliveries wait", this.address);
    this.moveToQueue(isNew, true);
  }

  private postpone(pending: UnackedDelivery, until: number): void {
    if (pending.isQueued) this.recorder.defer(pending, until);
    else this.enqueue(pending, false);
  }

  private enqueue(pending: UnackedDelivery, inOrder: boolean): void {
    this.recorder.ackAfter(pending, this.recorder.queued(pending, inOrder));
  }

  /** This lets their packs be acked. It keeps their order, unless that cannot matter. */
  private moveToQueue(
    which: (pending: UnackedDelivery) => boolean,
    inOrder = this.lookup.current()?.ordered ?? true,
  ): void {
    for (const pending of this.extract(which)) this.enqueue(pending, inOrder);
  }

  private abandon(which: (pending: UnackedDelivery) => boolean): void {
    for (const pending of this.extract(which)) this.recorder.abandon(pending);
  }

  private extract(which: (pending: UnackedDelivery) => boolean): UnackedDelivery[] {
    return [...this.ready.extract(which), ...this.arrivals.extract(which)];
  }
}
