import { Injectable } from '@nestjs/common';
import { AggregatorRegistry, collectDefaultMetrics, Registry } from 'prom-client';
import type { ObservedThread } from './observed-thread';

/** Gauges named like counters, which promtool refuses. */
const MISNAMED = /^nodejs_active_\w+_total$/;
/**
 * These need a timer every 10 ms, which would be most of what an idle process costs.
 * `nodejs_eventloop_lag_seconds` is measured at each scrape, and stays.
 */
const SAMPLED = /^nodejs_eventloop_lag_\w+_seconds$/;
const HARDLY_EVER_MS = 3_600_000;

@Injectable()
export class Metrics {
  readonly registry = new Registry();

  constructor() {
    collectDefaultMetrics({
      register: this.registry,
      eventLoopMonitoringPrecision: HARDLY_EVER_MS,
    });
    for (const metric of this.registry.getMetricsAsArray()) {
      const { name } = metric;
      if (MISNAMED.test(name) || SAMPLED.test(name)) this.registry.removeSingleMetric(name);
      if (name.startsWith('process_')) metric.aggregator = 'first';
      if (name === 'nodejs_eventloop_lag_seconds') metric.aggregator = 'max';
    }
  }

  /** A series that several threads have is their sum, unless its metric names an `aggregator`. */
  async text(others: readonly ObservedThread[]): Promise<string> {
    if (others.length === 0) return this.registry.metrics();
    const values = [this.registry.getMetricsAsJSON(), ...others.map((other) => other.metrics())];
    return AggregatorRegistry.aggregate(await Promise.all(values)).metrics();
  }
}
