import type { Streams } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { Directory } from '@hookjet/directory';
import type { Sender } from '@hookjet/sender';

/** Workspaces, their endpoints and their profiles, from a cache that never makes `peek` wait. */
export type WorkspaceSettings = Pick<Directory, 'peek' | 'load' | 'expect' | 'sharedRevision'>;

/** All that delivery knows of the world outside. The simulation supplies its own. */
export interface DeliveryPorts {
  readonly clock: Clock;
  readonly streams: Streams;
  readonly settings: WorkspaceSettings;
  readonly sender: Sender;
}

export interface DeliveryLimits {
  readonly backlogMaxBytes: number;
  readonly backlogMaxAge: number;
  readonly stopTimeout: number;
}
