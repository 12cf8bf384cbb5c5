import type { QueueAddress } from '@hookjet/broker';
import type { Timer } from '@hookjet/clock';
import type { EndpointUid } from '@hookjet/records';
import { Lane, type LaneDependencies } from './lane';

const SWEEP_MS = 200;
/** After its last attempt began. Otherwise a busy endpoint would get a new lane at each sweep. */
const KEPT_MS = 1000;
/** A takeover may find thousands of queues, and the broker makes consumers slowly. */
const OPENED_PER_SWEEP = 8;

/** A partition's lanes. An endpoint has one only while it has work, and a moment longer. */
export class Lanes {
  private readonly lanes = new Map<EndpointUid, Lane>();
  private sweeper?: Timer;

  constructor(private readonly uses: LaneDependencies) {}

  get all(): Lane[] {
    return [...this.lanes.values()];
  }

  hasWork(endpoint: EndpointUid): boolean {
    return this.lanes.get(endpoint)?.isIdle(this.uses.clock.now()) === false;
  }

  of({ workspace, endpoint }: QueueAddress): Lane {
    let lane = this.lanes.get(endpoint);
    if (!lane) {
      this.lanes.set(endpoint, (lane = new Lane({ workspace, endpoint }, this.uses)));
      this.sweeper ??= this.uses.clock.after(SWEEP_MS, () => this.sweep());
    }
    return lane;
  }

  sweep(): void {
    const { clock, rateLimits } = this.uses;
    const now = clock.now();
    let opened = 0;
    for (const [endpoint, lane] of this.lanes) {
      if (!lane.isIdle(now)) opened += Number(lane.sweep(now, opened < OPENED_PER_SWEEP));
      else if (now - lane.lastStartedAt > KEPT_MS) this.lanes.delete(endpoint);
    }
    rateLimits.dropIdle();
    this.sweeper?.cancel();
    this.sweeper = this.lanes.size > 0 ? clock.after(SWEEP_MS, () => this.sweep()) : undefined;
  }

  clear(): void {
    this.lanes.clear();
    this.sweeper?.cancel();
  }
}
