import { Outage } from '@hookjet/errors';
import type { Faults, Log } from '@hookjet/telemetry';
import { Failure } from '../failure';

export const PEERS = ['outbox', 'api'] as const;
export type Peer = (typeof PEERS)[number];

/** So that a relay with nothing to send, or one that stands by, still knows whether it could. */
const CHECK_INTERVAL_MS = 10_000;
const COMPLAINT_INTERVAL_MS = 60_000;

/** Whether the relay can use the outbox and the API, and what it says when it cannot. */
export class Health {
  private readonly working = new Set<Peer>();
  private readonly haveWorked = new Set<Peer>();
  /** The API answers a check even while its broker is away. */
  refusesRows = false;
  private checkedAt = -Infinity;
  private complaint: { text: string; at: number } | undefined;
  private fatal: Failure | undefined;

  constructor(
    private readonly checks: Record<Peer, () => Promise<unknown>>,
    private readonly faults: Faults,
    private readonly log: Log,
  ) {}

  works(peer: Peer): boolean {
    return this.working.has(peer) && !(peer === 'api' && this.refusesRows);
  }

  /** Rejects unless both work. It asks them only now and then, and after a fault. */
  async check(): Promise<void> {
    if (performance.now() - this.checkedAt < CHECK_INTERVAL_MS) return;
    const outcomes = await Promise.allSettled(PEERS.map((peer) => this.ask(peer)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    this.checkedAt = performance.now();
  }

  /** After a turn in which nothing failed. */
  recover(): void {
    if (this.complaint) this.log.info('The relay works again');
    this.complaint = undefined;
    this.refusesRows = false;
  }

  /** Throws if a setting has never worked, and no wait will mend it. */
  report(error: unknown): void {
    if (this.fatal) throw this.fatal;
    this.checkedAt = -Infinity;
    if (!(error instanceof Outage || error instanceof Failure)) {
      return void this.faults.report(error, 'The relay could not go on, and will try again');
    }
    const { complaint } = this;
    const at = performance.now();
    if (complaint?.text === error.message && at - complaint.at < COMPLAINT_INTERVAL_MS) return;
    this.complaint = { text: error.message, at };
    this.log.error({ cause: error.message }, 'Rows wait in the outbox');
  }

  private async ask(peer: Peer): Promise<void> {
    try {
      await this.checks[peer]();
    } catch (error) {
      this.working.delete(peer);
      if (error instanceof Failure && !this.haveWorked.has(peer)) this.fatal = error;
      throw error;
    }
    this.working.add(peer);
    this.haveWorked.add(peer);
  }
}
