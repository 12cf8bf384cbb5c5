import type { QueueAddress, Renewal } from '@hookjet/broker';
import type { Timer } from '@hookjet/clock';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import type { AttemptRates } from '../metrics/busiest-workspaces';
import type { QueuedBytes } from '../recording/queued-bytes';
import type { WorkspaceShares } from '../sharing/workspace-shares';
import { Lane, type LaneDependencies } from './lane';

const SWEEP_MS = 200;
/** After its last attempt began. Otherwise a busy endpoint would get a new lane at each sweep. */
const KEPT_MS = 1000;
/** With more lanes than this few are used again in time, and keeping them would only cost the collector. */
const KEPT_AMONG = 1000;
/** Of lanes that only wait, about this many are looked at in one sweep, but each in every tenth. */
const DORMANT = { perSweep: 2000, atLeastEvery: 10 };
const SWEEPS_PER_REPORT = 5;

interface Dependencies extends LaneDependencies {
  readonly shares: WorkspaceShares;
  readonly queued: QueuedBytes;
  readonly rates: AttemptRates;
}

/** A partition's lanes. An endpoint has one only while it has work, and a moment longer. */
export class Lanes {
  private readonly lanes = new Map<EndpointUid, Lane>();
  private sweeper?: Timer;
  private sweeps = 0;
  private stopped = false;

  constructor(private readonly uses: Dependencies) {}

  get all(): Lane[] {
    return [...this.lanes.values()];
  }

  hasWork(endpoint: EndpointUid): boolean {
    return this.lanes.get(endpoint)?.isIdle(this.uses.clock.now()) === false;
  }

  renew(renewal: Renewal): void {
    this.lanes.get(renewal.endpoint)?.renew(renewal);
  }

  of({ workspace, endpoint }: QueueAddress): Lane {
    let lane = this.lanes.get(endpoint);
    if (!lane) {
      const share = this.uses.shares.use(workspace);
      this.lanes.set(endpoint, (lane = new Lane({ workspace, endpoint }, share, this.uses)));
      this.sweeper ??= this.uses.clock.after(SWEEP_MS, () => this.sweep());
    }
    return lane;
  }

  /** About how much of the broker's storage each workspace's queues take. */
  queuedBytes(): Map<WorkspaceUid, number> {
    const sums = new Map<WorkspaceUid, number>();
    for (const { address, queue } of this.lanes.values()) {
      const bytes = queue.storedBytes(this.uses.queued.meanOf(address.workspace));
      if (bytes > 0) sums.set(address.workspace, (sums.get(address.workspace) ?? 0) + bytes);
    }
    return sums;
  }

  sweep(): void {
    const { clock, rateLimits, queued } = this.uses;
    const now = clock.now();
    const every = Math.min(DORMANT.atLeastEvery, Math.ceil(this.lanes.size / DORMANT.perSweep));
    const keptMs = this.lanes.size > KEPT_AMONG ? 0 : KEPT_MS;
    this.sweeps++;
    for (const [endpoint, lane] of this.lanes) {
      this.countAttempts(lane);
      if (lane.isIdle(now)) {
        if (now - lane.lastStartedAt > keptMs) this.remove(lane);
      } else if (!lane.recorder.isEmpty || endpoint % every === this.sweeps % every) {
        lane.sweep(now);
      }
    }
    rateLimits.dropIdle();
    const isDue = this.sweeps % SWEEPS_PER_REPORT === 1 || this.lanes.size === 0;
    if (isDue && !this.stopped) void queued.report(this.queuedBytes());
    this.sweeper?.cancel();
    this.sweeper = this.lanes.size > 0 ? clock.after(SWEEP_MS, () => this.sweep()) : undefined;
  }

  stop(): void {
    this.stopped = true;
    for (const lane of this.lanes.values()) lane.stop();
    this.uses.rateLimits.close();
  }

  clear(): void {
    this.lanes.clear();
    this.sweeper?.cancel();
  }

  private countAttempts({ share, address }: Lane): void {
    if (share.attempts > 0) this.uses.rates.add(address.workspace, share.attempts);
    share.attempts = 0;
  }

  private remove({ address }: Lane): void {
    this.lanes.delete(address.endpoint);
    this.uses.shares.stopUsing(address.workspace);
  }
}
