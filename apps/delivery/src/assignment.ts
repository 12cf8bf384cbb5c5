import type { Lease } from '@hookjet/broker';
import type { Engine } from './engine';
import type { HealthBook } from './health-book';
import type { HoldBook } from './hold-book';
import type { Pacers } from './pacers';
import type { RunBook } from './run-book';

/** One partition, for as long as its lease is held, and what its lanes share. */
export interface Assignment {
  readonly engine: Engine;
  readonly lease: Lease;
  readonly health: HealthBook;
  readonly holds: HoldBook;
  readonly runs: RunBook;
  readonly pacers: Pacers;
}
