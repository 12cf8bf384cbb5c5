import type { Queues } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type {
  Arrivals,
  FirstAttempt,
  FirstAttempts,
  HaveArrived,
  Room,
  Target,
} from '@hookjet/delivery-log';
import type { EndpointSnapshot } from '@hookjet/directory';
import type { EndpointUid, PendingDelivery, Stamp } from '@hookjet/records';
import { Semaphores } from '@hookjet/shares';

/** Of deliveries that have not been seen to start. Delivery keeps no more than the most in memory. */
const WINDOW = { least: 4, most: 2000 };
/** A delivery that waited for longer shows that the window is wider than the endpoint. */
const TOLERABLE_WAIT_MS = 500;
const BATCH = { events: 500, bytes: 4 * 1024 * 1024 };
const WAITING_BYTES = 16 * 1024 * 1024;
/** What a queue's message has beside its body. */
const HEAD_BYTES = 400;
/** The part of the endpoint's cap that may be in use. The rest is for live events. */
const BACKLOG_SHARE = 0.25;
/** After so many failures in a row, one delivery goes now and then, until one succeeds. */
const FAILING = { failures: 100, probeMs: 5000 };
/** After this long, we ask whether a delivery that is not in the log has left it already. */
const OVERDUE_MS = 10_000;
/** An endpoint that starts no delivery for this long is paused, or stuck at the head of its order. */
const STUCK_MS = 90_000;
const FORGET_AFTER_MS = 10 * 60_000;

interface Dependencies {
  readonly clock: Clock;
  readonly firstAttempts: Pick<FirstAttempts, 'of'>;
  readonly queues: Pick<Queues, 'lengthOf'>;
  readonly arrivals: Pick<Arrivals, 'watch'>;
  readonly backlogMaxBytes: number;
}

/** A delivery whose first attempt has not been seen to end. */
interface Sent {
  readonly event: Stamp;
  readonly bytes: number;
  readonly at: number;
  hasStarted: boolean;
}

/** The requests a second that its rate limits allow. */
export const paceOf = ({ rateLimit, profile, workspaceRateLimit }: EndpointSnapshot): number =>
  Math.min(rateLimit ?? profile.rateLimit ?? Infinity, workspaceRateLimit ?? Infinity);

/** No more may wait than its rate limits let go in about a second. */
function boundsOf(endpoint: EndpointSnapshot): typeof WINDOW {
  const most = Math.min(WINDOW.most, Math.floor(paceOf(endpoint)) + 1);
  return { least: endpoint.ordered ? 1 : Math.min(WINDOW.least, most), most };
}

/**
 * What one endpoint has been given, and how much more it can take. Live events queue behind these
 * deliveries, so the window doubles while they start promptly, and shrinks when they have to wait.
 */
export class Feed {
  usedAt = 0;
  private readonly sent = new Map<Stamp, Sent>();
  private window = 0;
  private failures = 0;
  private lastSentAt = 0;
  private lastStartAt = 0;
  private usualBytes = HEAD_BYTES;
  private haveUnpacedArrived?: HaveArrived;
  private overdue?: { readonly before: number; readonly haveArrived: HaveArrived };

  constructor(private readonly uses: Dependencies) {}

  /** The events that are on their way, and may not be in the log, by any delivery `but` these. */
  events(but?: ReadonlySet<Stamp>): Set<Stamp> {
    return new Set([...this.sent].filter(([stamp]) => !but?.has(stamp)).map(([, it]) => it.event));
  }

  /** Whether each delivery up to this one has had an attempt, or has ended without one. */
  hasTried(through: Stamp): boolean {
    return [...this.sent.keys()].every((stamp) => stamp > through);
  }

  /** Whether the endpoint is taking nothing for now, so that there is no pace to keep. */
  isHeldUp({ endpoint }: Target): boolean {
    if (endpoint.suspended || this.failures >= FAILING.failures) return true;
    const [oldest] = this.waiting();
    return !!oldest && this.uses.clock.now() - Math.max(oldest.at, this.lastStartAt) > STUCK_MS;
  }

  /** For deliveries that have been dispatched. */
  add(deliveries: readonly PendingDelivery[]): void {
    if (deliveries.length === 0) return;
    const at = (this.lastSentAt = this.uses.clock.now());
    let total = 0;
    for (const { delivery, body } of deliveries) {
      const bytes = body.length + HEAD_BYTES;
      this.sent.set(delivery.stamp, { event: delivery.acceptance, bytes, at, hasStarted: false });
      total += bytes;
    }
    this.usualBytes = total / deliveries.length;
  }

  /** One is enough to tell when the endpoint takes them again. The rest must reach the log first. */
  addUnpaced({ workspace }: Target, deliveries: readonly PendingDelivery[]): void {
    this.add(deliveries.slice(0, 1));
    this.haveUnpacedArrived = this.uses.arrivals.watch([workspace.uid]);
  }

  /** The size of the next batch. Nothing if it must wait. */
  async room({ workspace, endpoint }: Target): Promise<Room | undefined> {
    const { clock, queues, backlogMaxBytes } = this.uses;
    const isFailing = this.failures >= FAILING.failures;
    if (endpoint.suspended) return undefined;
    if (isFailing && clock.now() - this.lastSentAt < FAILING.probeMs) return undefined;
    if ((await this.haveUnpacedArrived?.()) === false) return undefined;
    this.haveUnpacedArrived = undefined;
    const waiting = this.waiting();
    const window = isFailing ? 1 : Math.floor(this.window);
    const events = window - waiting.length;
    // A batch costs much the same whatever its size.
    if (events < Math.max(1, window / 8)) return undefined;

    const queued = await queues.lengthOf({ workspace: workspace.uid, endpoint: endpoint.uid });
    const allowed = BACKLOG_SHARE * backlogMaxBytes - queued * this.usualBytes;
    const bytes = Math.min(WAITING_BYTES, allowed) - waiting.reduce((sum, it) => sum + it.bytes, 0);
    if (bytes <= 0) return undefined;
    return {
      events: Math.min(events, BATCH.events, Math.ceil(bytes / 2 / HEAD_BYTES)),
      bytes: Math.min(bytes / 2, BATCH.bytes),
    };
  }

  /** Learns from the log what has come of the deliveries. */
  async follow(target: Target): Promise<void> {
    const { least, most } = boundsOf(target.endpoint);
    // A window that is not used says nothing of the endpoint, and must not grow.
    const ceiling = Math.max(this.window, 2 * this.waiting().length);
    if (this.sent.size > 0) {
      const loggedBefore = await this.loggedBefore(target);
      const found = await this.uses.firstAttempts.of(target, [...this.sent.keys()]);
      for (const [stamp, sent] of this.sent) {
        const attempt = found.get(stamp);
        if (attempt) this.learn(stamp, sent, attempt);
        else if (sent.at < loggedBefore) this.sent.delete(stamp);
      }
    }
    this.window = Math.max(least, Math.min(this.window, ceiling, most));
  }

  private learn(stamp: Stamp, sent: Sent, { state, startedAt }: FirstAttempt): void {
    if (startedAt !== null && !sent.hasStarted) {
      sent.hasStarted = true;
      this.lastStartAt = Math.max(this.lastStartAt, startedAt);
      this.window += startedAt - sent.at < TOLERABLE_WAIT_MS ? 1 : -0.5;
    }
    if (state === 'pending' || state === 'delivering') return;
    this.sent.delete(stamp);
    if (state !== 'cancelled') this.failures = state === 'succeeded' ? 0 : this.failures + 1;
  }

  private waiting(): Sent[] {
    return [...this.sent.values()].filter(({ hasStarted }) => !hasStarted);
  }

  /** A time before which all that was sent has reached the log, or else 0. */
  private async loggedBefore({ workspace }: Target): Promise<number> {
    const { clock, arrivals } = this.uses;
    const [oldest] = this.sent.values();
    if (!oldest || clock.now() - oldest.at < OVERDUE_MS) return 0;
    this.overdue ??= { before: clock.now(), haveArrived: arrivals.watch([workspace.uid]) };
    const { before, haveArrived } = this.overdue;
    if (!(await haveArrived())) return 0;
    this.overdue = undefined;
    return before;
  }
}

/** Paces what the worker sends again, so that each endpoint is fed only a little ahead of what it takes. */
export class Feeds {
  private readonly feeds = new Map<EndpointUid, Feed>();
  private readonly turns = new Semaphores<EndpointUid>(1);

  constructor(private readonly uses: Dependencies) {}

  /** An endpoint's senders take turns, so each sees all that the others have sent. */
  turn<Result>(target: Target, send: (feed: Feed) => Promise<Result>): Promise<Result> {
    return this.turns.during(target.endpoint.uid, async () => {
      const feed = this.feedOf(target.endpoint.uid);
      await feed.follow(target);
      return send(feed);
    });
  }

  /** The map is in the order of last use. */
  private feedOf(endpoint: EndpointUid): Feed {
    const now = this.uses.clock.now();
    for (const [uid, { usedAt }] of this.feeds) {
      if (now - usedAt < FORGET_AFTER_MS) break;
      this.feeds.delete(uid);
    }
    const feed = this.feeds.get(endpoint) ?? new Feed(this.uses);
    feed.usedAt = now;
    this.feeds.delete(endpoint);
    this.feeds.set(endpoint, feed);
    return feed;
  }
}
