import type { Clock } from '@hookjet/clock';
import type { EventOutcome, Pack } from '@hookjet/records';
import { Counter, Gauge, type Registry } from 'prom-client';

export interface Lag {
  /** When the oldest event that is still to be fanned out was stored. */
  since?: number;
  messages: number;
}

const OUTCOMES: EventOutcome[] = ['routed', 'held', 'collapsed', 'retracted', 'set_aside'];

export class FanoutMetrics {
  /** One for each partition that this process owns. */
  readonly lags = new Set<Lag>();
  private readonly events: Counter<'outcome'>;
  private readonly deliveries: Counter;

  constructor(registry: Registry, clock: Clock) {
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
    const seconds: Gauge = new Gauge({
      name: 'hookjet_fanout_lag_seconds',
      help: 'The age of the oldest event that is still to be fanned out.',
      registers,
      collect: (): void => {
        const now = clock.now();
        seconds.set(Math.max(0, ...[...this.lags].map(({ since = now }) => (now - since) / 1000)));
      },
    });
    const messages: Gauge = new Gauge({
      name: 'hookjet_fanout_lag_messages',
      help: 'Messages in EVENTS that fan-out has yet to finish.',
      registers,
      collect: (): void => messages.set([...this.lags].reduce((sum, lag) => sum + lag.messages, 0)),
    });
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
}
