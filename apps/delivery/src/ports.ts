import type { Streams } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { Directory } from '@hookjet/directory';
import type { BanLookup } from '@hookjet/policy';
import type { Sender } from '@hookjet/sender';

/** Workspaces, their endpoints and their profiles, from a cache that never makes `peek` wait. */
export type WorkspaceSettings = Pick<Directory, 'peek' | 'load' | 'expect' | 'sharedRevision'>;

/** All that delivery knows of the world outside. The simulation supplies its own. */
export interface DeliveryPorts {
  readonly clock: Clock;
  readonly streams: Streams;
  readonly settings: WorkspaceSettings;
  readonly banLookup: BanLookup;
  readonly sender: Sender;
}

/** What one process may use. A workspace alone gets half of each, which is enough to fill it. */
export interface DeliveryBudgets {
  /** Deliveries being worked on, by `costOf`. */
  readonly window: number;
  /** How much of it one light workspace may take ahead of its turn, so that a few that hang cannot fill it. */
  readonly windowOfLight: number;
  readonly memoryBytes: number;
  readonly unopenedPackBytes: number;
  /** Attempts that are open. */
  readonly sockets: number;
}

export interface DeliveryLimits {
  readonly budgets: DeliveryBudgets;
  readonly backlogMaxBytes: number;
  readonly backlogMaxAge: number;
  /** A burst of more deliveries than this, to be stored in one partition, makes them wait to share messages. */
  readonly busyAbove: number;
  readonly stopTimeout: number;
}
