import { systemClock, within } from '@hookjet/clock';
import { Gauge, type Registry } from 'prom-client';
import { type Health, PEERS } from './health';
import type { Lease } from './lease';
import type { Backlog, Outbox } from './outbox';

/** A scrape that would wait longer gets the last figures. */
const PATIENCE_MS = 2000;
/** However large the backlog and however many scrape, counting takes a twentieth of the time. */
const REST_PER_COUNT = 20;

/** Counts the table's rows when Prometheus asks. */
class BacklogReader {
  private last: Backlog | undefined;
  private counting: Promise<void> | undefined;
  private restUntil = 0;

  constructor(private readonly outbox: Outbox) {}

  async read(): Promise<Backlog | undefined> {
    if (performance.now() >= this.restUntil) {
      this.counting ??= this.count().finally(() => (this.counting = undefined));
      await within(systemClock, PATIENCE_MS, this.counting);
    }
    return this.last;
  }

  private async count(): Promise<void> {
    const startedAt = performance.now();
    // The relay's own loop says why the database cannot be used.
    const backlog = await this.outbox.backlog().catch(() => undefined);
    if (!backlog) return;
    this.last = backlog;
    const tookMs = Math.min(performance.now() - startedAt, PATIENCE_MS);
    this.restUntil = performance.now() + tookMs * REST_PER_COUNT;
  }
}

const BACKLOG_GAUGES: [name: string, figure: keyof Backlog, help: string][] = [
  ['lag_seconds', 'oldestSeconds', 'Age of the oldest row in the outbox that is not stuck.'],
  ['lag_rows', 'rows', 'Rows in the outbox that are not stuck.'],
  ['stuck_rows', 'stuckRows', 'Rows that Hookjet can neither accept nor keep as refusals.'],
];

export function registerRelayMetrics(
  registry: Registry,
  outbox: Outbox,
  lease: Lease,
  health: Health,
): void {
  const registers = [registry];
  const reader = new BacklogReader(outbox);
  for (const [name, figure, help] of BACKLOG_GAUGES) {
    new Gauge({
      name: `hookjet_relay_${name}`,
      help,
      registers,
      async collect(): Promise<void> {
        this.set((await reader.read())?.[figure] ?? 0);
      },
    });
  }
  new Gauge({
    name: 'hookjet_relay_connected',
    help: 'Whether the relay can use the outbox, and the API.',
    labelNames: ['peer'],
    registers,
    collect(): void {
      for (const peer of PEERS) this.set({ peer }, Number(health.works(peer)));
    },
  });
  new Gauge({
    name: 'hookjet_relay_active',
    help: 'Whether this relay is the one at work.',
    registers,
    collect(): void {
      this.set(Number(lease.isHeld));
    },
  });
}
