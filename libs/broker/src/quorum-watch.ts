import type { Log } from '@hookjet/telemetry';
import { Empty, type NatsConnection } from 'nats';
import type { Namespace } from './namespace';

const TICK_MS = 1500;
/** Counted in ticks, so that a stalled process does not mistake its own stall for the server's. */
const PATIENCE_TICKS = 4;

/**
 * A server that is cut off from its cluster answers pings, and may take itself for a leader, but can
 * store nothing. This moves a connection on to the next server when no write through it is answered.
 */
export class QuorumWatch {
  private quietTicks = 0;
  /** From a move until the next answer. */
  isCutOff = false;

  /** It ends with the connection. */
  constructor(
    private readonly connection: NatsConnection,
    private readonly namespace: Namespace,
    private readonly log: Log,
    private readonly expectsAnswers = (): boolean => true,
  ) {
    const timer = setInterval(() => this.tick(), TICK_MS).unref();
    void connection.closed().then(() => clearInterval(timer));
  }

  /** A write has been answered. */
  confirm(): void {
    this.quietTicks = 0;
    this.isCutOff = false;
  }

  private tick(): void {
    const { connection } = this;
    const { info } = connection;
    if (info && !info.cluster) return this.confirm();
    if (!info || !this.expectsAnswers()) {
      this.quietTicks = 0;
    } else if (++this.quietTicks > PATIENCE_TICKS) {
      this.log.warn({ server: info.server_name }, 'a NATS server stores nothing: trying another');
      this.quietTicks = 0;
      this.isCutOff = true;
      connection.reconnect().catch(() => undefined);
    } else {
      const probe = `${this.namespace.leases.subject}.probe`;
      connection.request(probe, Empty, { timeout: TICK_MS * PATIENCE_TICKS }).then(
        () => this.confirm(),
        () => undefined,
      );
    }
  }
}
