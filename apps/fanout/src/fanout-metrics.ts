import type { EventOutcome, Pack, WorkspaceUid } from '@hookjet/records';
import { registerBusiest } from '@hookjet/telemetry';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { FanoutPorts } from './ports';

export interface Lag {
  /** When the oldest event that is still to be fanned out was stored. Infinite if there is none. */
  readonly since: number;
  readonly messages: number;
  /** The same time for each workspace that has such an event. */
  readonly workspaces: readonly (readonly [WorkspaceUid, number])[];
}

export interface PartitionReport {
  readonly lag: Lag;
  readonly heavy: number;
  /** Each workspace's bytes that are not fanned out yet, and in packs of its own. */
  readonly events: ReadonlyMap<WorkspaceUid, number>;
  readonly packs: ReadonlyMap<WorkspaceUid, number>;
}

const OUTCOMES: EventOutcome[] = [
  'routed',
  'held',
  'collapsed',
  'retracted',
  'set_aside',
  'erased',
  'withdrawn',
];

export class FanoutMetrics {
  /** One for each partition that this process owns. */
  readonly partitions = new Map<object, () => PartitionReport | undefined>();
  private readonly events: Counter<'outcome'>;
  private readonly deliveries: Counter;

  constructor(registry: Registry, ports: FanoutPorts) {
    const registers = [registry];
    this.events = new Counter({
      name: 'hookjet_fanout_events_total',
      help: 'Events fanned out, by what was decided.',
      labelNames: ['outcome'],
      registers,
    });
    for (const outcome of OUTCOMES) this.events.inc({ outcome }, 0);
    this.deliveries = new Counter({
      name: 'hookjet_deliveries_created_total',
      help: 'Deliveries that fan-out created.',
      registers,
    });
    this.registerGauges(registry, ports);
  }

  count({ decisions, deliveries }: Pack): void {
    let routed = 0;
    for (const { outcome } of decisions) {
      if (outcome === 'routed') routed++;
      else this.events.inc({ outcome });
    }
    this.events.inc({ outcome: 'routed' }, routed);
    this.deliveries.inc(deliveries.length);
  }

  private registerGauges(registry: Registry, { clock, settings }: FanoutPorts): void {
    const reports = (): PartitionReport[] =>
      [...this.partitions.values()].flatMap((report) => report() ?? []);
    const define = (name: string, help: string, value: () => number): void => {
      const collect = (): void => gauge.set(value());
      const gauge: Gauge = new Gauge({ name, help, registers: [registry], collect });
    };
    const secondsSince = (time: number): number => (clock.now() - time) / 1000;
    define(
      'hookjet_fanout_lag_seconds',
      'The age of the oldest event that is still to be fanned out.',
      () => Math.max(0, ...reports().map(({ lag }) => secondsSince(lag.since))),
    );
    define(
      'hookjet_fanout_lag_messages',
      'Messages in EVENTS that fan-out has yet to finish.',
      () => reports().reduce((sum, { lag }) => sum + lag.messages, 0),
    );
    define('hookjet_heavy_workspaces', 'Workspaces that are packed alone.', () =>
      reports().reduce((sum, { heavy }) => sum + heavy, 0),
    );

    const nameOf = (workspace: WorkspaceUid): string | undefined =>
      settings.current.peek(workspace)?.id;
    registerBusiest(registry, 'fanout_lag_seconds', nameOf, () =>
      reports().flatMap(({ lag }) =>
        lag.workspaces.map(([workspace, since]) => [workspace, secondsSince(since)] as const),
      ),
    );
    for (const stage of ['events', 'packs'] as const) {
      const bytes = (): [WorkspaceUid, number][] => reports().flatMap((each) => [...each[stage]]);
      registerBusiest(registry, 'storage_bytes', nameOf, bytes, stage);
    }
  }
}
