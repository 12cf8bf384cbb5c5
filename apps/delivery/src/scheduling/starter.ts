import assert from 'node:assert';
import { pauseAfter, type QueueAddress } from '@hookjet/broker';
import type { Timer } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import type { Waiter } from '@hookjet/shares';
import type { Faults } from '@hookjet/telemetry';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import { afterAnswer, afterFault, afterStart, NO_ATTEMPTS } from '../rules/admission';
import { earliestStart, type EndpointState, PATIENCE_MS } from '../rules/decisions';
import type { AttemptDependencies, AttemptResult, Attempts } from '../sending/attempts';
import type { WorkspaceShare } from '../sharing/workspace-share';
import { Gate, type Pass } from './gate';
import type { RateLimits } from './rate-limits';
import { canWait, type WaitingRoom } from './waiting-room';

export interface StarterDependencies extends AttemptDependencies {
  readonly rateLimits: RateLimits;
  readonly faults: Pick<Faults, 'report'>;
}

interface Parts extends Waiter {
  readonly address: QueueAddress;
  readonly share: WorkspaceShare;
  readonly attempts: Attempts;
}

/** Starts one endpoint's attempts when they may go, and keeps its admission as they end. */
export class Starter {
  admission = NO_ATTEMPTS;
  private readonly gate: Gate;
  private faults = 0;
  private timer?: Timer;

  constructor(
    private readonly lane: Parts,
    private readonly waiting: WaitingRoom,
    private readonly uses: StarterDependencies,
  ) {
    this.gate = new Gate(lane.address.workspace, lane.share, uses.rateLimits, lane);
  }

  /** Starts an attempt unless something keeps it back, and says whether it did. */
  start(pending: UnackedDelivery, state: EndpointState, now: number): boolean {
    const { runs, sender, lease, clock } = this.uses;
    const { endpoint } = state;
    const wait = earliestStart(pending, runs.isHastened(pending), state, now) - now;
    if (wait > 0) {
      this.timer?.cancel();
      // A time that is further off is left to the sweeps.
      if (wait < PATIENCE_MS) this.timer = clock.after(wait, () => this.lane.advance());
      return false;
    }
    if (!sender.isReady(endpoint) || !lease.valid()) return false;
    const pass = this.gate.pass(pending, endpoint);
    if (!pass) return false;

    assert(!endpoint.ordered || this.admission.open === 0, 'an ordered endpoint has one attempt');
    this.admission = afterStart(this.admission, pending.body.length, now);
    this.lane.attempts.make(pending, endpoint, pass.sent).then(
      (result) => this.answered(pending, endpoint, result, pass),
      (error: unknown) => this.putBack(pending, endpoint, error, pass),
    );
    return true;
  }

  noticeSlowAttempts(now: number): void {
    if (this.lane.attempts.logSlow(now)) this.admission = { ...this.admission, slow: true };
  }

  stop(): void {
    this.timer?.cancel();
  }

  /** The slot is given back in the same step as a failed head returns, so nothing overtakes it. */
  private answered(
    pending: UnackedDelivery,
    endpoint: EndpointSnapshot,
    { answer, staysFirst }: AttemptResult,
    pass: Pass,
  ): void {
    const { waiting } = this;
    const now = this.uses.clock.now();
    const bytes = pending.body.length;
    this.admission = afterAnswer(this.admission, bytes, answer, endpoint.profile, now);
    pass.answered();
    if (staysFirst) waiting.ready.putFirst(pending);
    const { paused, backOffUntil } = this.uses.health.of(endpoint);
    if (paused || backOffUntil > now) waiting.moveToQueue(canWait, waiting.arrivals.length > 0);
    this.lane.advance();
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
    this.lane.attempts.close(pending);
    this.admission = afterFault(this.admission, pending.body.length, staysFirst ? until : 0);
    pass.answered();
    if (staysFirst) this.waiting.ready.putFirst(pending);
    else this.waiting.postpone(pending, until);
    this.lane.advance();
  }
}
