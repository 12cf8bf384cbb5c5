import type { Lease, LeasedWork, Renewal } from '@hookjet/broker';
import type { Faults } from '@hookjet/telemetry';
import type { Registry } from 'prom-client';
import { registerBacklogGauges } from './metrics/backlog-gauges';
import { AttemptRates, registerBusiestWorkspaces } from './metrics/busiest-workspaces';
import { DeliveryMetrics } from './metrics/delivery-metrics';
import { Partition, type PartitionDependencies } from './partition';
import type { DeliveryLimits, DeliveryPorts } from './ports';
import { GatherTimer } from './recording/fact-writer';
import { RecentAttempts } from './sending/recent-attempts';
import { RecentSuccesses } from './sending/recent-successes';
import { Capacity } from './sharing/capacity';

export interface DeliveryTelemetry {
  readonly registry: Registry;
  readonly faults: Pick<Faults, 'report'>;
}

/** One process's delivery: the partitions that it owns, and what they share. */
export class DeliveryProcess {
  private readonly partitions = new Set<Partition>();
  private readonly shared: PartitionDependencies;

  constructor(ports: DeliveryPorts, limits: DeliveryLimits, telemetry: DeliveryTelemetry) {
    const { registry, faults } = telemetry;
    this.shared = {
      ...ports,
      limits,
      faults,
      capacity: new Capacity(ports.clock, limits.budgets),
      rates: new AttemptRates(ports.clock),
      recent: new RecentAttempts(),
      successes: new RecentSuccesses(),
      gatherTimer: new GatherTimer(ports.clock),
      metrics: new DeliveryMetrics(registry),
    };
    registerBacklogGauges(registry, ports.clock, () =>
      [...this.partitions].map((each) => each.report()),
    );
    registerBusiestWorkspaces(registry, ports.settings, this.shared.rates, () => [
      ...this.partitions,
    ]);
  }

  get deliveriesInMemory(): number {
    return this.shared.capacity.deliveries;
  }

  /** It does nothing unless this process has that queue. */
  renew(renewal: Renewal): void {
    for (const partition of this.partitions) partition.renew(renewal);
  }

  take(number: number, lease: Lease): LeasedWork {
    const partition = new Partition(number, lease, this.shared);
    this.partitions.add(partition);
    return {
      stop: () => partition.stop(),
      drain: () => partition.drain().finally(() => this.partitions.delete(partition)),
    };
  }
}
