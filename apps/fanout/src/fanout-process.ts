import type { Cursor, Lease, LeasedWork } from '@hookjet/broker';
import type { WorkspaceUid } from '@hookjet/records';
import type { Faults, Tracing } from '@hookjet/telemetry';
import type { Registry } from 'prom-client';
import { FanoutMetrics } from './fanout-metrics';
import { Surge } from './intake/surge';
import { WorkspaceLookup } from './intake/workspace-lookup';
import { Partition, type PartitionDependencies } from './partition';
import type { FanoutLimits, FanoutPorts } from './ports';
import { Pace } from './turns/pace';

export interface FanoutTelemetry {
  readonly registry: Registry;
  readonly faults: Pick<Faults, 'report'>;
  readonly tracing: Pick<Tracing, 'enabled' | 'record'>;
}

/** One process's fan-out: the partitions that it owns, and what they share. */
export class FanoutProcess {
  private readonly lookups = new Map<number, WorkspaceLookup>();
  private readonly shared: PartitionDependencies;

  constructor(
    ports: FanoutPorts,
    limits: FanoutLimits,
    { registry, faults, tracing }: FanoutTelemetry,
  ) {
    this.shared = {
      ...ports,
      limits,
      faults,
      tracing,
      surge: new Surge(),
      pace: new Pace(ports.clock),
      metrics: new FanoutMetrics(registry, ports),
      lookupFor: (partition, cursor) => this.lookupFor(partition, cursor),
    };
  }

  take(partition: number, lease: Lease): LeasedWork {
    return new Partition(partition, lease, this.shared);
  }

  /** A process that takes back a partition which nobody else has read need not ask Postgres. */
  private lookupFor(partition: number, cursor: Cursor | undefined): WorkspaceLookup {
    const { settings, streams, clock } = this.shared;
    const known = this.lookups.get(partition);
    if (known?.hasReadThrough(cursor)) return known;
    const isInPartition = (uid: WorkspaceUid): boolean => streams.partitionOf(uid) === partition;
    const lookup = new WorkspaceLookup(settings, clock, isInPartition, cursor);
    this.lookups.set(partition, lookup);
    return lookup;
  }
}
