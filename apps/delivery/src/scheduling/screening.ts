import type { QueueAddress } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { BanLookup, Bans } from '@hookjet/policy';
import type { Waiter } from '@hookjet/shares';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { DeliveryLimits } from '../ports';
import type { Recorder } from '../recording/recorder';
import type { RetryRuns } from '../recording/retry-runs';
import { type EndpointState, PATIENCE_MS, triage } from '../rules/decisions';
import type { Attempts } from '../sending/attempts';
import type { RecentSuccesses } from '../sending/recent-successes';
import { BanCheck } from './ban-check';
import type { EndpointQueue } from './endpoint-queue';
import { HastenedRetries } from './hastened-retries';
import { ManualRetries } from './manual-retries';
import { QueueRenewal } from './queue-renewal';
import type { WaitingRoom } from './waiting-room';

export interface ScreeningDependencies {
  readonly clock: Clock;
  readonly runs: RetryRuns;
  readonly successes: RecentSuccesses;
  readonly banLookup: BanLookup;
  readonly limits: DeliveryLimits;
}

interface Parts extends Waiter {
  readonly address: QueueAddress;
  readonly queue: EndpointQueue;
  readonly recorder: Recorder;
  readonly attempts: Attempts;
}

/** How long a delivery steps aside for, if it cannot be found out whether it is banned. */
const IN_DOUBT_MS = 5000;

const NO_RECORD_NEEDED = Promise.resolve();

/** Deals with those of a lane's deliveries that are not to be sent now: banned, replaced, expired or early. */
export class Screening {
  /** The workspace's, as they were last seen. */
  bans: Bans | null = null;
  readonly banCheck: BanCheck;
  readonly hastened: HastenedRetries;
  readonly renewal: QueueRenewal;
  private readonly manual: ManualRetries;

  constructor(
    private readonly lane: Parts,
    private readonly waiting: WaitingRoom,
    private readonly uses: ScreeningDependencies,
  ) {
    const { arrivals, ready } = waiting;
    this.banCheck = new BanCheck(uses.banLookup, () => lane.advance());
    this.manual = new ManualRetries(lane, arrivals, ready, uses);
    this.hastened = new HastenedRetries(lane, waiting, uses);
    this.renewal = new QueueRenewal(lane.queue, ready, lane.recorder, this.banCheck);
  }

  /** Has the lane look again at those that were held. */
  release(now: number): void {
    this.manual.release();
    this.hastened.release();
    this.waiting.releaseRetries(now);
  }

  /** Takes over a delivery that is not to be sent from memory, and says whether it did. */
  takes(pending: UnackedDelivery, state: EndpointState | null, now: number): boolean {
    const { recorder } = this.lane;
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
    if (verdict === 'defer') this.waiting.keepUntilDue(pending, now);
    return verdict !== 'send';
  }

  isKnownNotBanned(pending: UnackedDelivery): boolean {
    return !this.bans || this.banCheck.isBanned(pending, this.bans) === false;
  }

  /** One that may be banned keeps its place for a while as that is asked. Says whether it has left it. */
  stepsAside(pending: UnackedDelivery, { endpoint }: EndpointState, now: number): boolean {
    if (this.bans) this.banCheck.ask(this.waiting.ready, this.bans, now);
    if (endpoint.ordered || now - (pending.inDoubtSince ??= now) < PATIENCE_MS) return false;
    this.waiting.postpone(pending, now + IN_DOUBT_MS);
    return true;
  }
}
