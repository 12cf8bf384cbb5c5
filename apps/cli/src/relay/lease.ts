import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Log } from '@hookjet/telemetry';
import type { OutboxDatabase } from './outbox-database';

/** How long a relay that hangs, or is cut off, holds up the others. */
const TTL_MS = 5000;
const RENEW_AFTER_MS = 1500;

/** The first condition keeps a relay that stands by from locking the row, which would be a write. */
const TAKE = `
  insert into hookjet_outbox_lease as lease (holder, expires_at)
  select $1, now() + interval '${TTL_MS} milliseconds'
  where not exists (select from hookjet_outbox_lease where holder <> $1 and expires_at > now())
  on conflict (single) do update set holder = excluded.holder, expires_at = excluded.expires_at
  where lease.holder = $1 or lease.expires_at <= now()
  returning holder`;

/**
 * Lets one relay work at a time. Two that overlap do no harm: each sends a workspace's rows from the
 * front, and the API knows a repeat. No timer renews it, so it ends if the work hangs anywhere.
 */
export class Lease {
  private readonly holder = `${hostname()}-${process.pid}-${randomBytes(4).toString('hex')}`;
  private renewedAt: number | undefined;
  private wasOurs: boolean | undefined;

  constructor(
    private readonly database: OutboxDatabase,
    private readonly log: Log,
  ) {}

  get isHeld(): boolean {
    return this.age < TTL_MS;
  }

  /** Rejects unless its table is there, and may be written. */
  async check(): Promise<void> {
    await this.database.query(`explain ${TAKE}`, [this.holder]);
  }

  /** Takes it or renews it. Resolves to false while another relay has it. */
  async hold(): Promise<boolean> {
    if (this.age < RENEW_AFTER_MS) return true;
    const askedAt = performance.now();
    const isOurs = (await this.database.query(TAKE, [this.holder])).length > 0;
    if (isOurs !== this.wasOurs) this.log.info(`${isOurs ? 'This' : 'Another'} relay is at work`);
    this.wasOurs = isOurs;
    this.renewedAt = isOurs ? askedAt : undefined;
    return isOurs;
  }

  /** If this fails, the lease ends by itself. */
  async release(): Promise<void> {
    if (this.renewedAt === undefined) return;
    this.renewedAt = undefined;
    await this.database
      .query('delete from hookjet_outbox_lease where holder = $1', [this.holder])
      .catch(() => undefined);
  }

  private get age(): number {
    return performance.now() - (this.renewedAt ?? -Infinity);
  }
}
