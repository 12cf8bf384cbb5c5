import type { Lease } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import { decideNextStep } from '@hookjet/policy';
import type { Answer, Sender, Sending } from '@hookjet/sender';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { DeliveryMetrics } from '../metrics/delivery-metrics';
import type { EndpointHealth } from '../recording/endpoint-health';
import type { Recorder } from '../recording/recorder';
import type { RetryRuns } from '../recording/retry-runs';
import { SLOW_MS } from '../rules/admission';
import type { WorkspaceShare } from '../sharing/workspace-share';
import type { RecentAttempts } from './recent-attempts';
import type { RecentSuccesses } from './recent-successes';

export interface AttemptDependencies {
  readonly clock: Clock;
  readonly sender: Sender;
  readonly lease: Lease;
  readonly health: EndpointHealth;
  readonly runs: RetryRuns;
  readonly recent: RecentAttempts;
  readonly successes: RecentSuccesses;
  readonly metrics: DeliveryMetrics;
}

export interface AttemptResult {
  readonly answer: Answer;
  /** It failed at the head of an ordered queue, and is still the next to go. */
  readonly staysFirst: boolean;
}

interface OpenAttempt {
  readonly pending: UnackedDelivery;
  readonly sending: Sending;
  /** By the profile as it was at the start. */
  readonly timesOutAt: number;
  /** Whether the log has been told that it is open. */
  isLogged: boolean;
}

/** One endpoint's attempts. `make` is the main path of delivery. */
export class Attempts {
  /** Oldest first. A Map would keep ended ones from the garbage collector as it resizes. */
  private readonly open: OpenAttempt[] = [];

  constructor(
    private readonly recorder: Recorder,
    private readonly share: WorkspaceShare,
    private readonly uses: AttemptDependencies,
  ) {}

  /** One attempt, from its request to the ack. The next attempt need not wait for that ack. */
  async make(
    pending: UnackedDelivery,
    endpoint: EndpointSnapshot,
    onSent?: () => void,
  ): Promise<AttemptResult> {
    const { clock, health, lease, metrics, successes } = this.uses;

    const answer = await this.send(pending, endpoint, onSent).answer;
    const { attempt, outcome } = answer;
    this.close(pending);
    metrics.attempted(pending, attempt);

    const { progress } = pending;
    const { profile, resumedAt } = endpoint;
    // The answer's own time, so that the log shows exactly the delay that was chosen.
    const now = attempt.startedAt + (attempt.durationMs ?? 0);
    const { random } = clock;
    const next = decideNextStep({ progress, outcome, profile, resumedAt, now, random });
    if (next.kind === 'succeeded') successes.add(pending);
    if (lease.valid()) health.learn(pending, endpoint, answer, next, now);

    if (next.kind === 'retry' && endpoint.ordered && pending.isQueued) {
      this.recorder.failedInPlace(pending, attempt, next.progress);
      return { answer, staysFirst: true };
    }
    const stored = this.recorder.attempted(pending, attempt, next);
    this.recorder.ackAfter(pending, stored);
    return { answer, staysFirst: false };
  }

  /** Tells the log of the attempts that have turned slow, and says whether any open one is. */
  logSlow(now: number): boolean {
    let anySlow = false;
    for (const open of this.open) {
      if (now - open.sending.attempt.startedAt <= SLOW_MS) break;
      anySlow = true;
      if (open.isLogged || !this.uses.lease.valid()) continue;
      open.isLogged = true;
      this.recorder.delivering(open.pending, open.sending.attempt);
    }
    return anySlow;
  }

  /** When every open attempt will have ended. */
  get endBy(): number {
    return Math.max(0, ...this.open.map(({ timesOutAt }) => timesOutAt));
  }

  some(test: (pending: UnackedDelivery) => boolean): boolean {
    return this.open.some(({ pending }) => test(pending));
  }

  detach(): void {
    for (const { pending } of this.open) this.recorder.detach(pending);
  }

  interrupt(): void {
    for (const { sending } of this.open) sending.interrupt();
  }

  /** It needs no connection any more, so the process may take on another delivery. */
  close(pending: UnackedDelivery): void {
    const index = this.open.findIndex((open) => open.pending === pending);
    if (index >= 0) this.open.splice(index, 1);
    this.share.leaveWindow(pending);
  }

  private send(pending: UnackedDelivery, endpoint: EndpointSnapshot, onSent?: () => void): Sending {
    const { sender, runs, recent } = this.uses;
    if (pending.manual) {
      // It takes the next free number, and the place of any retry that is waiting in the queue.
      pending.progress = recent.renumbered(pending);
      runs.supersede(pending);
    }
    const sending = sender.send([pending], endpoint, onSent);
    recent.add(pending);
    const timesOutAt = sending.attempt.startedAt + endpoint.profile.timeout;
    this.open.push({ pending, sending, timesOutAt, isLogged: false });
    return sending;
  }
}
