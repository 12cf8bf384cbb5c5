import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Registry } from 'prom-client';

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
    for (const { name } of this.registry.getMetricsAsArray()) {
      if (MISNAMED.test(name) || SAMPLED.test(name)) this.registry.removeSingleMetric(name);
    }
  }
}
