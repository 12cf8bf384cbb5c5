import type { Lease } from '@hookjet/broker';
import type { Directory, EarlierRouting } from '@hookjet/directory';
import type { Faults } from '@hookjet/telemetry';
import type { FanoutMetrics } from './fanout-metrics';
import type { Router } from './router';
import type { Streams } from './streams';
import type { Surge } from './surge';

/** One partition, for as long as its lease is held, and what working on it takes. */
export interface Assignment {
  readonly partition: number;
  readonly lease: Lease;
  readonly streams: Streams;
  readonly directory: Directory;
  readonly earlier: EarlierRouting;
  readonly router: Router;
  readonly surge: Surge;
  readonly metrics: FanoutMetrics;
  readonly faults: Faults;
}
