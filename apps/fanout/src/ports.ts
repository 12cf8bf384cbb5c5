import type { Streams } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { Directory, EarlierRouting } from '@hookjet/directory';
import type { BanLookup } from '@hookjet/policy';

/** Workspaces, their endpoints and their profiles. A `peek` never waits; a `load` may ask Postgres. */
export interface RoutingSettings {
  readonly current: Pick<
    Directory,
    'peek' | 'load' | 'cachedWorkspaces' | 'latestRevision' | 'expect' | 'sharedRevision'
  >;
  /** As they stood when an event was accepted. */
  readonly earlier: Pick<EarlierRouting, 'peek' | 'load' | 'cameBefore'>;
  readonly banLookup: BanLookup;
}

/** All that fan-out knows of the world outside. The simulation supplies its own. */
export interface FanoutPorts {
  readonly clock: Clock;
  readonly streams: Streams;
  readonly settings: RoutingSettings;
}

/** How fan-out is shared among workspaces. The simulation makes these small. */
export interface FanoutLimits {
  readonly packItems: number;
  /** How much a workspace may have waiting on the shared subject, by `costOf`. */
  readonly sharedCost: number;
  /** Of events, for the workspaces of one partition that are behind. */
  readonly heldBytes: number;
}
