import { pauseAfter, type QueueAddress } from '@hookjet/broker';
import type { EndpointSecrets, EndpointSnapshot } from '@hookjet/directory';
import type { Outcome } from '@hookjet/egress';
import { decideNextStep, holdAfter } from '@hookjet/policy';
import type { Assignment } from './assignment';
import type { OpenAttempt } from './attempter';
import type { LaneReport } from './backlog-gauges';
import { EndpointQueue } from './endpoint-queue';
import { EndpointView } from './endpoint-view';
import { Flight } from './flight';
import { Line } from './line';
import { type Permit, rateLimitOf } from './pacers';
import { Settlements } from './settlements';
import type { Task } from './task';
import { type Standing, triage } from './triage';

/** A job from a pack waits in memory for no longer than this, and no more than these wait. */
const PATIENCE_MS = 1000;
const WAITING_JOBS = 2000;
const WAITING_BYTES = 8 * 1024 * 1024;
const READ_AHEAD = 256;

const fromPack = (task: Task): boolean => !task.queued;
const fromQueue = (task: Task): boolean => task.queued;
const isAskedFor = (task: Task): boolean => !task.queued && task.job.manual === true;
const mayBeMoved = (task: Task): boolean => !task.queued && !task.job.manual;

/** Everything in hand for one endpoint: it sends what may go now, and queues what must wait. */
export class Lane {
  private readonly arrivals = new Line();
  private readonly ready = new Line();
  private readonly flight = new Flight();
  private readonly view: EndpointView;
  private readonly settlements: Settlements;
  private ownQueue?: EndpointQueue;
  private standing?: Standing | null;
  private timer?: NodeJS.Timeout;
  private stopping = false;
  private faults = 0;
  /** An ordered endpoint's head met a fault of ours, and is not tried before this. */
  private faultyUntil = 0;

  constructor(
    private readonly assignment: Assignment,
    private readonly address: QueueAddress,
  ) {
    this.view = new EndpointView(assignment.engine.directory, address, () => this.pump());
    this.settlements = new Settlements(assignment, () => this.queue);
  }

  get queue(): EndpointQueue {
    if (!this.ownQueue) {
      this.ownQueue = new EndpointQueue(this.assignment, this.address, this);
      if (this.stopping) this.ownQueue.stopReading();
    }
    return this.ownQueue;
  }

  /** Nothing is in memory, and nothing is being sent or written. */
  get isSettled(): boolean {
    const inHand = this.arrivals.length + this.ready.length + this.flight.open.size;
    return inHand + this.settlements.unconfirmed === 0;
  }

  isIdle(now: number): boolean {
    return this.isSettled && this.ownQueue?.isEmpty !== false && this.flight.heldUntil < now;
  }

  accept(task: Task): void {
    if (task.job.manual) task.job = this.assignment.engine.attempter.recent.renumbered(task.job);
    this.view.require(task.job.revision);
    this.arrivals.push(task);
    this.pump();
  }

  /** How many more the queue may hand over: about what can be sent before the next pull returns. */
  room(): number {
    const waiting = this.arrivals.length + this.ready.length;
    const bytes = this.arrivals.bytes + this.ready.bytes;
    if (this.assignment.engine.capacity.isTight || bytes > WAITING_BYTES / 4)
      return Number(!waiting);
    const endpoint = this.standing?.off === false ? this.standing.endpoint : undefined;
    const { health, holds } = this.assignment;
    const slow =
      this.flight.slow || (endpoint && (health.of(endpoint)?.paused || holds.endOf(endpoint) > 0));
    const wanted = slow
      ? 16
      : Math.min(READ_AHEAD, 16 + ((endpoint && rateLimitOf(endpoint)) ?? READ_AHEAD));
    return waiting < wanted / 2 ? wanted : 0;
  }

  /** An ordered endpoint keeps its head in hand, where a manual retry can reach it. */
  wantsNothingUntil(): number {
    const { standing } = this;
    if (!standing || standing.off || standing.endpoint.ordered) return 0;
    return this.assignment.holds.endOf(standing.endpoint);
  }

  pump(): void {
    try {
      this.advance();
    } catch (error) {
      this.stall(error);
    }
  }

  /** Does what only the passing of time calls for. True if it opened a consumer. */
  sweep(now: number, mayOpen: boolean): boolean {
    try {
      this.announceSlow(now);
      if (this.view.unavailable) this.view.load();
      this.pump();
      const oldest = this.ready.find(mayBeMoved) ?? this.arrivals.find(mayBeMoved);
      if (oldest && now - oldest.arrivedAt > PATIENCE_MS) this.spill(mayBeMoved);
      const isQuiet = this.flight.open.size + this.settlements.unconfirmed === 0;
      if (isQuiet && this.ownQueue?.closeForWait(now)) this.letGo(fromQueue);
      this.ownQueue?.review(now);
      return mayOpen && this.ownQueue?.openIfDue(now) === true;
    } catch (error) {
      this.stall(error);
      return false;
    }
  }

  /** Starts nothing more. Open attempts run on. */
  stop(): void {
    this.stopping = true;
    this.ownQueue?.stopReading();
    this.vacate();
  }

  interrupt(): void {
    for (const { exchange } of this.flight.open) exchange.interrupt();
  }

  async close(): Promise<void> {
    await this.ownQueue?.close();
  }

  report(now: number): LaneReport {
    const endpoint = this.standing?.endpoint;
    const { workspace } = this.view;
    const { messages = 0, waitingRetries = 0, hasConsumer = false } = this.ownQueue ?? {};
    const head = (this.ready.head ?? this.arrivals.head)?.job.progress;
    return {
      names: endpoint && workspace ? { workspace: workspace.id, endpoint: endpoint.id } : undefined,
      open: this.flight.open.size,
      backlog: Math.max(0, messages - waitingRetries),
      waitingRetries,
      oldestAgeMs: head ? now - (head.dueAt ?? head.runStartedAt) : 0,
      failures: (endpoint && this.assignment.health.of(endpoint)?.failures) ?? 0,
      hasConsumer,
    };
  }

  /** A task leaves its line only once it has been dealt with, so that a throw loses none. */
  private advance(): void {
    if (this.stopping || !this.assignment.lease.valid()) return this.vacate();
    const standing = this.currentStanding();
    if (standing === undefined) return this.view.unavailable ? this.spill(fromPack) : undefined;
    const now = Date.now();
    for (let task = this.arrivals.head; task; task = this.arrivals.head) {
      if (!this.dispose(task, standing, now) && standing) this.place(task, standing.endpoint, now);
      this.arrivals.shift();
    }
    for (let task = this.ready.head; task; task = this.ready.head) {
      if (this.dispose(task, standing, now)) this.ready.shift();
      else if (!standing || !this.start(task, standing.endpoint, now)) break;
    }
    this.ownQueue?.resume();
  }

  /** After a fault of ours this endpoint's work waits in its queue, where it holds up no other. */
  private stall(error: unknown): void {
    this.assignment.engine.faults.report(error, "an endpoint's deliveries wait", this.address);
    this.spill(fromPack, true);
  }

  private announceSlow(now: number): void {
    for (const { job, record } of this.flight.newlySlow(now)) {
      if (!this.assignment.lease.valid()) break;
      const update = { delivery: job.delivery, attemptCount: record.number, attempt: record };
      void this.assignment.engine.streams.facts.record({ ...update, state: 'delivering' });
    }
  }

  private currentStanding(): Standing | null | undefined {
    const endpoint = this.view.current();
    if (endpoint === undefined) return undefined;
    const before = this.standing;
    if (endpoint === null) {
      if (before !== null) this.ownQueue?.rewind();
      return (this.standing = null);
    }
    const { health, engine } = this.assignment;
    const off = !endpoint.active || endpoint.blockedBy !== null || !!health.of(endpoint)?.disabled;
    if (before?.endpoint === endpoint && before.off === off) return before;
    // Waiting retries are with the broker, and must be read again to be cancelled.
    const wasOff = before && before.endpoint.enabledRevision !== endpoint.enabledRevision;
    if (wasOff || (off && !before?.off)) this.ownQueue?.rewind();
    return (this.standing = { endpoint, off, maxAge: engine.settings.backlogMaxAge });
  }

  /** Ends a task that is not to be sent now, and says whether it did. */
  private dispose(task: Task, standing: Standing | null, now: number): boolean {
    const { runs } = this.assignment;
    if (standing && task.job.manual && !task.queued && runs.isInPlace(task.job)) {
      this.settlements.hasten(task);
      return true;
    }
    const job = standing && runs.current(task.job);
    if (!job) {
      this.settlements.drop(task);
      return true;
    }
    task.job = job;
    const verdict = triage(job, standing, now);
    if (verdict === 'cancel') this.settlements.cancel(task);
    else if (verdict === 'expire') this.settlements.giveUp(task, 'expired');
    else if (verdict === 'early' && !standing.endpoint.ordered)
      task.defer(job.progress.dueAt ?? now);
    else return false;
    return true;
  }

  private place(task: Task, endpoint: EndpointSnapshot, now: number): void {
    if (task.queued) return this.ready.push(task);
    if (endpoint.ordered) return this.settlements.enqueue(task, true);
    const { health, holds } = this.assignment;
    const paused = health.of(endpoint)?.paused;
    const isProbe =
      paused && !this.ready.find(fromPack) && this.flight.mayProbe(endpoint, true, now);
    if (task.job.manual) this.ready.cutIn(task, isAskedFor);
    else if (holds.endOf(endpoint) > now) this.settlements.enqueue(task, false);
    else if (isProbe) this.ready.unshift(task);
    else if (paused || this.mustWait(endpoint, now)) this.settlements.enqueue(task, false);
    else this.ready.push(task);
  }

  /** Whether a new delivery would overtake a queued one, or not go within about a second. */
  private mustWait(endpoint: EndpointSnapshot, now: number): boolean {
    const { flight, ready } = this;
    if (this.ownQueue?.isBehind || flight.heldUntil > now + PATIENCE_MS) return true;
    if (flight.slow && !flight.hasSlot(endpoint, this.assignment.engine.capacity.isTight))
      return true;
    const waitingAllowed = Math.min(WAITING_JOBS, (rateLimitOf(endpoint) ?? Infinity) / 2);
    return ready.length >= waitingAllowed || ready.bytes >= WAITING_BYTES;
  }

  /** Starts the head of the line, unless something holds it back. */
  private start(task: Task, endpoint: EndpointSnapshot, now: number): boolean {
    const { engine, health, holds, runs, pacers, lease } = this.assignment;
    const { manual, progress } = task.job;
    if (!this.flight.hasSlot(endpoint, engine.capacity.isTight)) return false;
    if (endpoint.ordered && task.sequence > this.queue.firstUnreadable) return false;
    const due = manual ? 0 : Math.max(progress.dueAt ?? 0, this.flight.heldUntil);
    const holdEnd = manual || runs.isHastened(task.job) ? 0 : holds.endOf(endpoint);
    const notBefore = Math.max(due, holdEnd, this.faultyUntil);
    if (notBefore > now) return this.pumpAt(notBefore, now);
    // One goes alone after a hold, so that a receiver that is still not ready costs one attempt.
    if (holdEnd > 0 && this.flight.hasOpenSince(holdEnd, now)) return false;
    const paused = !manual && health.of(endpoint)?.paused;
    if (paused && !this.flight.mayProbe(endpoint, !task.queued, now)) return false;
    const secrets = engine.attempter.secretsOf(endpoint);
    if (!secrets || !lease.valid()) return false;
    const pacer = pacers.of(this.address.workspace, endpoint);
    const permit = pacer?.take(this);
    if (pacer && !permit) return false;

    this.ready.shift();
    void this.attempt(task, endpoint, secrets, permit);
    return true;
  }

  private async attempt(
    task: Task,
    endpoint: EndpointSnapshot,
    secrets: EndpointSecrets,
    permit?: Permit,
  ): Promise<void> {
    const { engine, runs } = this.assignment;
    let open: OpenAttempt | undefined;
    try {
      if (task.job.manual) this.settlements.track(runs.supersede(task.job));
      open = engine.attempter.start(task.job, endpoint, secrets, permit?.sent);
      this.flight.add(open);
      const outcome = await open.exchange.outcome;
      const now = Date.now();
      this.flight.answered(open, outcome, now);
      this.conclude(task, open, outcome, now);
    } catch (error) {
      this.putBack(task, endpoint, error);
      // `start` may still be on the stack.
      await Promise.resolve();
    }
    if (open) this.flight.remove(open);
    task.answered();
    permit?.answered();
    this.pump();
  }

  private conclude(task: Task, open: OpenAttempt, outcome: Outcome, now: number): void {
    const { engine, health, lease } = this.assignment;
    const { job, endpoint } = open;
    const attempt = engine.attempter.conclude(open, outcome, now);
    const { progress } = job;
    const next = decideNextStep({
      progress,
      outcome,
      profile: endpoint.profile,
      now,
      random: Math.random,
    });
    if (next.kind === 'succeeded') health.succeeded(endpoint);
    // An attempt that we cut off, or that outlived our lease, says nothing about the endpoint.
    else if (outcome.errorCode !== 'interrupted' && lease.valid()) {
      health.failed(endpoint, job, next.kind === 'dead' && next.reason === 'gone', now);
      if (health.of(endpoint)?.paused) this.spill(mayBeMoved);
    }
    this.reviewHold(open, outcome, now);
    if (next.kind === 'retry' && endpoint.ordered && task.queued) {
      this.settlements.failedInPlace(task, attempt, next.progress);
      this.ready.unshift(task);
    } else {
      this.settlements.attempted(task, attempt, next);
    }
  }

  private reviewHold({ endpoint, record }: OpenAttempt, outcome: Outcome, now: number): void {
    const { holds, lease } = this.assignment;
    // The answer of a URL that the endpoint has left says nothing about its new one.
    if (this.standing?.endpoint.url !== endpoint.url || !lease.valid()) return;
    const before = holds.of(endpoint);
    const hold = holdAfter(before, endpoint, { startedAt: record.startedAt, outcome }, now);
    if (hold === before) return;
    this.settlements.track(holds.set(endpoint.uid, hold));
    if (hold) this.spill(mayBeMoved);
  }

  /** A fault of ours spends no attempt: the delivery waits in the queue, and is tried again. */
  private putBack(task: Task, endpoint: EndpointSnapshot, error: unknown): void {
    const fields = { endpoint: endpoint.id, event: task.job.delivery.eventId };
    this.assignment.engine.faults.report(error, 'an attempt could not be made', fields);
    if (!task.queued) return this.settlements.enqueue(task, false);
    const until = Date.now() + pauseAfter(error, ++this.faults);
    if (!endpoint.ordered) return task.defer(until);
    this.faultyUntil = until;
    this.ready.unshift(task);
  }

  /** A time that is further off is left to the sweeps. */
  private pumpAt(time: number, now: number): false {
    clearTimeout(this.timer);
    if (time - now < PATIENCE_MS) this.timer = setTimeout(() => this.pump(), time - now);
    return false;
  }

  /** Moves jobs to the queue so that their packs can be acked; in order, unless that cannot matter. */
  private spill(
    which: (task: Task) => boolean,
    inOrder = this.view.current()?.ordered ?? true,
  ): void {
    for (const task of [...this.ready.extract(which), ...this.arrivals.extract(which)]) {
      this.settlements.enqueue(task, inOrder);
    }
  }

  private vacate(): void {
    if (this.assignment.lease.valid()) this.spill(fromPack);
    this.letGo(() => true);
  }

  private letGo(which: (task: Task) => boolean): void {
    for (const line of [this.ready, this.arrivals]) {
      for (const task of line.extract(which)) task.abandon();
    }
  }
}
