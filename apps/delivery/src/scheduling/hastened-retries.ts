import type { QueueAddress } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import { type BanLookup, hastenedTo, lastHastenedAt } from '@hookjet/policy';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import { type EndpointState, isOff } from '../rules/decisions';
import type { EndpointQueue } from './endpoint-queue';
import { WaitingList } from './waiting-list';
import type { WaitingRoom } from './waiting-room';

interface Parts {
  readonly address: QueueAddress;
  readonly queue: EndpointQueue;
  advance(): void;
}

interface Dependencies {
  readonly banLookup: BanLookup;
  readonly clock: Clock;
}

/** When the log could not say whether a retry is selected. All of a queue may be read again then. */
const ASK_AGAIN_MS = 15_000;

/**
 * Brings one endpoint's waiting retries forward when its settings have a hastening. No message is
 * changed: each is read again, and given the earlier time in memory. So it goes once, and a next
 * owner comes to the same result.
 */
export class HastenedRetries {
  /** Each waits for the log to say whether it is selected, out of the way of the rest. */
  readonly held = new WaitingList();
  /** The latest hastening that the queue's deferred messages have been tested against. */
  private noticedAt?: number;
  private toAsk?: Set<UnackedDelivery>;
  private restsUntil = 0;

  constructor(
    private readonly lane: Parts,
    private readonly waiting: WaitingRoom,
    private readonly uses: Dependencies,
  ) {}

  /** One that is still ahead by our clock is noticed once its time has come. */
  notice(endpoint: EndpointSnapshot): void {
    const at = lastHastenedAt(endpoint);
    if (at === this.noticedAt) return;
    const hasCome = at <= this.uses.clock.now();
    if (hasCome && at > (this.noticedAt ?? at)) this.lane.queue.readRetriesAgain();
    this.noticedAt = hasCome ? at : (this.noticedAt ?? 0);
  }

  /** Has the lane look at them again. */
  release(): void {
    if (this.held.length === 0) return;
    for (const pending of this.held.extract(() => true)) this.waiting.arrivals.push(pending);
  }

  /** Gives a retry its earlier time, if it has one. It says whether it took over one that is in doubt. */
  takes(pending: UnackedDelivery, state: EndpointState, now: number): boolean {
    const { endpoint } = state;
    const { progress, hasteningLookup: found } = pending;
    const { dueAt = 0 } = progress;
    if (dueAt <= now || endpoint.hastenings.length === 0 || isOff(state)) return false;
    const isKnown = found?.asOf === lastHastenedAt(endpoint);
    const earlier = hastenedTo(endpoint, pending, isKnown ? found.traits : undefined);
    if (earlier !== undefined) {
      if (earlier < dueAt) pending.progress = { ...progress, dueAt: earlier };
      return false;
    }
    // Its pack must not wait for the log. It comes here again from the queue.
    if (!pending.isQueued && !endpoint.ordered) {
      this.waiting.enqueue(pending, false);
      return true;
    }
    const rests = now < Math.max(this.restsUntil, isKnown ? found.askAgainAt : 0);
    if (!rests) this.ask(pending, endpoint);
    // An ordered endpoint's retry keeps its place, and is looked at in each sweep.
    if (endpoint.ordered) return false;
    if (rests) this.waiting.postpone(pending, Math.min(dueAt, now + ASK_AGAIN_MS));
    else this.held.push(pending);
    return true;
  }

  /** One question is under way at a time. Those that it misses come here again after its answer. */
  private ask(pending: UnackedDelivery, endpoint: EndpointSnapshot): void {
    if (this.toAsk) return void this.toAsk.add(pending);
    this.toAsk = new Set([pending]);
    void this.find(this.toAsk, endpoint);
  }

  private async find(gathered: Set<UnackedDelivery>, endpoint: EndpointSnapshot): Promise<void> {
    const { banLookup, clock } = this.uses;
    // The rest of what was read in one go joins the question.
    await Promise.resolve();
    const asked = [...gathered];
    const { workspace } = this.lane.address;
    const recipients = endpoint.hastenings.flatMap(({ selection }) => selection?.recipient ?? []);
    const acceptances = asked.map(({ delivery }) => delivery.acceptance);
    // The lookup reports its own failures.
    const findings = await banLookup
      .find({ workspace, recipients }, acceptances)
      .catch(() => undefined);
    const askAgainAt = clock.now() + ASK_AGAIN_MS;
    if (!findings) this.restsUntil = askAgainAt;
    for (const pending of asked) {
      const traits = findings?.get(pending.delivery.acceptance)?.traits;
      pending.hasteningLookup = { asOf: lastHastenedAt(endpoint), traits, askAgainAt };
    }
    this.toAsk = undefined;
    this.lane.advance();
  }
}
