import type { DispatchStream } from '@hookjet/broker';
import type { Timer } from '@hookjet/clock';
import { encodePack, type PendingDelivery } from '@hookjet/records';
import type { DeliveryLimits } from '../ports';
import type { RetryPacker } from '../recording/recorder';
import type { WorkspaceShare } from '../sharing/workspace-share';
import { Gatherer, type GathererDependencies, QueueTraffic } from './gatherer';
import { mayWaitInMemory } from './near-retries';

/** About as long as their facts gather, so the packs that they came in are acked no later. */
const GATHER_MS = 50;
/** A larger one costs the broker more for its bytes than for its message. */
const LARGEST_BODY = 16 * 1024;
/** Packs of retries count against nobody's share of storage, so a small store allows only this much. */
const LEAST_HELD_BYTES = 1024 * 1024;

interface Dependencies extends GathererDependencies {
  readonly dispatch: Pick<DispatchStream, 'addRetries' | 'hasRoomForRetries'>;
  readonly limits: DeliveryLimits;
}

/**
 * When a partition has many retries that are due soon, they share packs, whatever their endpoints.
 * Such a pack is opened like any other. Its retries wait in memory, or else go to their queues.
 */
export class RetryPacks implements RetryPacker {
  private readonly traffic: QueueTraffic;
  private readonly gatherer: Gatherer;
  private timer?: Timer;

  constructor(private readonly uses: Dependencies) {
    this.traffic = new QueueTraffic(uses.clock, uses.limits.busyAbove);
    const write = (deliveries: readonly PendingDelivery[]): Promise<number> =>
      uses.dispatch.addRetries(
        encodePack({ kind: 'pack', sharedRevision: 0, decisions: [], deliveries }),
      );
    this.gatherer = new Gatherer({ write, mayLinger: () => this.timer !== undefined }, uses);
  }

  offer(retry: PendingDelivery, { memory }: WorkspaceShare): Promise<unknown> | undefined {
    const { clock, connection, dispatch } = this.uses;
    if (retry.body.length > LARGEST_BODY || !mayWaitInMemory(retry, memory, clock.now())) return;
    if (memory.held > Math.max(LEAST_HELD_BYTES, connection.modestBytes)) return;
    this.traffic.count();
    if (!this.traffic.isBusy || !dispatch.hasRoomForRetries()) return;
    this.timer ??= clock.after(GATHER_MS, () => {
      this.timer = undefined;
      this.gatherer.review();
    });
    return this.gatherer.add(retry, false);
  }
}
