import type { Clock } from '@hookjet/clock';
import { Gauge, type Registry } from 'prom-client';

export interface LaneReport {
  /** Public ids; absent while the workspace is not loaded. */
  readonly names?: { workspace: string; endpoint: string };
  readonly open: number;
  /** Queued and due, so waiting only for the endpoint or its limit. */
  readonly backlog: number;
  readonly waitingRetries: number;
  readonly oldestAgeMs: number;
  readonly failures: number;
  readonly hasConsumer: boolean;
}

export interface PartitionReport {
  readonly lanes: readonly LaneReport[];
  readonly paused: number;
  readonly dispatchLagMs: number;
}

/** The only series that name an endpoint, so their number is fixed. */
const WORST_LISTED = 10;

export function registerBacklogGauges(
  registry: Registry,
  clock: Clock,
  report: () => PartitionReport[],
): void {
  let partitions: PartitionReport[] = [];
  let lanes: LaneReport[] = [];
  let fresh = false;
  // One walk over the lanes serves all the gauges of a scrape.
  const refresh = (): void => {
    if (fresh) return;
    fresh = true;
    partitions = report();
    lanes = partitions.flatMap((each) => each.lanes);
    clock.soon(() => ([partitions, lanes, fresh] = [[], [], false]));
  };
  const define = (
    name: string,
    help: string,
    labelNames: string[],
    fill: (gauge: Gauge) => void,
  ): void => {
    const gauge: Gauge = new Gauge({
      name: `hookjet_${name}`,
      help,
      labelNames,
      registers: [registry],
      collect: (): void => {
        refresh();
        fill(gauge);
      },
    });
  };
  const single = (name: string, help: string, value: () => number): void =>
    define(name, help, [], (gauge) => gauge.set(value()));
  const total = (field: 'open' | 'backlog' | 'waitingRetries' | 'hasConsumer') => (): number =>
    lanes.reduce((sum, lane) => sum + Number(lane[field]), 0);
  const worst = (field: 'backlog' | 'failures', help: string): void =>
    define(`worst_endpoint_${field}`, help, ['workspace', 'endpoint'], (gauge) => {
      gauge.reset();
      const ranked = lanes.filter((lane) => lane[field] > 0).sort((a, b) => b[field] - a[field]);
      for (const lane of ranked.slice(0, WORST_LISTED)) {
        if (lane.names) gauge.set(lane.names, lane[field]);
      }
    });

  single('attempts_open', 'Attempts that have not been answered yet.', total('open'));
  single('backlog_deliveries', 'Queued deliveries that are due.', total('backlog'));
  single('retries_waiting', 'Retries that are not due yet.', total('waitingRetries'));
  single('endpoint_consumers', 'Endpoints that have a consumer open.', total('hasConsumer'));
  single('backlog_oldest_age_seconds', 'How long the oldest due delivery has waited.', () =>
    lanes.reduce((most, lane) => Math.max(most, lane.oldestAgeMs / 1000), 0),
  );
  single('endpoints_paused', 'Endpoints paused after a long run of failures.', () =>
    partitions.reduce((sum, each) => sum + each.paused, 0),
  );
  single('dispatch_lag_seconds', 'The age of the oldest pack that is waiting to be opened.', () =>
    Math.max(0, ...partitions.map((each) => each.dispatchLagMs / 1000)),
  );
  worst('backlog', 'The backlogs of the endpoints that have the largest.');
  worst('failures', 'Failures in a row, for the endpoints that have the most.');
}
