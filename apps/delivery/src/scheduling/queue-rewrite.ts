import {
  pauseAfter,
  type QueueAddress,
  type QueuedMessage,
  type QueueStream,
} from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { BanLookup, Bans } from '@hookjet/policy';
import type { PendingDelivery } from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import type { Recorder } from '../recording/recorder';
import type { SavedMap } from '../recording/saved-map';
import type { EndpointQueue } from './endpoint-queue';

/** By endpoint, the rewrites that have not ended. Each copy that one makes carries its `id`. */
export type Rewrites = SavedMap<{ readonly id: number }>;

export interface RewriteDependencies {
  readonly clock: Clock;
  readonly queues: QueueStream;
  readonly rewrites: Rewrites;
  readonly banLookup: BanLookup;
  readonly faults: Pick<Faults, 'report'>;
}

interface Parts {
  readonly address: QueueAddress;
  readonly queue: EndpointQueue;
  readonly recorder: Recorder;
}

/**
 * Renews an ordered queue, by moving every message to its end in turn. New deliveries land among
 * the copies, and are moved when the walk reaches them. Until it has reached the end the queue is
 * out of order, so nothing is sent from it, and STATE tells a next owner to go on.
 */
export class QueueRewrite {
  /** A message may be between its copy and its removal. */
  isWalking = false;
  private walkedThrough = 0;
  private faults = 0;
  private restsUntil = 0;

  constructor(
    private readonly lane: Parts,
    /** The workspace's bans, or undefined while the walk must wait. */
    private readonly bans: () => Bans | null | undefined,
    private readonly uses: RewriteDependencies,
  ) {}

  get isOn(): boolean {
    return this.uses.rewrites.get(this.lane.address.endpoint) !== undefined;
  }

  /** No reader may be opened. */
  get holdsQueue(): boolean {
    return this.isOn || this.isWalking;
  }

  begin(id: number): void {
    this.walkedThrough = this.faults = 0;
    this.uses.rewrites.set(this.lane.address.endpoint, { id });
  }

  /** For when the order no longer matters: it is not asked for, or all that waits is to be cancelled. */
  giveUp(): void {
    if (this.isOn) void this.uses.rewrites.put(this.lane.address.endpoint, undefined);
  }

  resume(now: number): void {
    const { rewrites, faults, clock } = this.uses;
    const rewrite = rewrites.get(this.lane.address.endpoint);
    if (!rewrite || this.isWalking || now < this.restsUntil) return;
    if (this.bans() === undefined) return;
    this.isWalking = true;
    this.walk(rewrite.id)
      .catch((error: unknown) => {
        faults.report(error, "an ordered endpoint's queue is not rewritten yet", this.lane.address);
        this.restsUntil = clock.now() + pauseAfter(error, ++this.faults);
      })
      .finally(() => (this.isWalking = false));
  }

  private async walk(id: number): Promise<void> {
    const { rewrites, queues } = this.uses;
    const { endpoint } = this.lane.address;
    if (this.walkedThrough === 0) await rewrites.save(endpoint, { id });
    for (;;) {
      const message = await queues.messageAfter(this.lane.address, this.walkedThrough);
      if (!message) break;
      if (!(await this.move(message, id))) return;
      this.walkedThrough = message.sequence;
    }
    await rewrites.save(endpoint, undefined);
    rewrites.set(endpoint, undefined);
  }

  /** False if it must wait. One that is banned may be erased, and must not get into a new file. */
  private async move(message: QueuedMessage, id: number): Promise<boolean> {
    const bans = this.bans();
    if (bans === undefined || !this.isOn) return false;
    const { queue, recorder } = this.lane;
    const queued = queue.contents.unfinishedIn(message);
    if (!queued || queued.rewrite === id) return true;
    const { deliveries } = queued;
    const banned = bans ? await this.bannedOf(deliveries, bans) : [];
    if (!banned) return false;
    const kept = deliveries.filter((each) => !banned.includes(each));
    await Promise.all([
      ...banned.map((each) => recorder.cancelledUnread(each)),
      kept.length > 0 && queue.writer.copy(kept, id),
    ]);
    await queue.takeOut(message, deliveries.length);
    return true;
  }

  /** Undefined if any is in doubt. */
  private async bannedOf(
    deliveries: readonly PendingDelivery[],
    bans: Bans,
  ): Promise<PendingDelivery[] | undefined> {
    const inDoubt = deliveries
      .filter(({ delivery }) => bans.covers(delivery) === undefined)
      .map(({ delivery }) => delivery.acceptance);
    const findings = inDoubt.length > 0 ? await this.uses.banLookup.find(bans, inDoubt) : undefined;
    const verdicts = deliveries.map(({ delivery }) =>
      bans.covers(delivery, findings?.get(delivery.acceptance)),
    );
    return verdicts.includes(undefined) ? undefined : deliveries.filter((_, at) => verdicts[at]);
  }
}
