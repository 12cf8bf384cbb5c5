import { systemClock, within } from '@hookjet/clock';
import { kindOf, Outage } from '@hookjet/errors';
import { SettingsError } from '@hookjet/settings';
import { clientFor, Connections, openPool } from '@hookjet/storage';
import type { Pool, QueryResultRow } from 'pg';
import { Failure } from '../failure';

const TIMEOUT_MS = 4000;
const WATCH_INTERVAL_MS = 1000;
const CLOSING_MS = 1000;

/** By SQLSTATE. */
const ADVICE: Record<string, string> = {
  '42P01': 'run the SQL that `hookjet relay --print-schema` prints',
  '42703': 'the table must be as `hookjet relay --print-schema` makes it',
  '42501': 'grant SELECT, UPDATE and DELETE on the outbox, and INSERT too on its lease',
};
/** A refused login, or a database that is missing or unfit. Only the text of these reaches us. */
const WRONG_URL = /\((28...|3D000)\)|has the encoding|password must be/;

/** The URL is read as Hookjet's own is, by code that names that setting. */
const renamed = (message: string): string =>
  message.replaceAll('HOOKJET_DATABASE_URL', 'HOOKJET_OUTBOX_URL');

function explain(error: Error & { code?: string }): Error {
  const advice = ADVICE[error.code ?? ''];
  const cause = renamed(error.message);
  if (advice || WRONG_URL.test(cause)) {
    const mend = advice ? `: ${advice}` : '';
    return new Failure(`The database at HOOKJET_OUTBOX_URL cannot be used: ${cause}${mend}`);
  }
  return kindOf(error) === 'outage'
    ? new Outage(`The database at HOOKJET_OUTBOX_URL is unavailable: ${cause}`)
    : error;
}

/**
 * The producer's database. Every statement is a transaction of its own, so a relay that hangs holds
 * no lock there, and a pooler may stand between.
 */
export class OutboxDatabase {
  private readonly connections = new Connections();
  private readonly pool: Pool;
  private readonly probes: Pool;
  private timer?: NodeJS.Timeout;

  constructor(url: string) {
    try {
      const client = clientFor({ databaseUrl: url }, (made, socket) =>
        this.connections.add(made, socket),
      );
      const connectionTimeoutMillis = TIMEOUT_MS;
      // One for the rows, and one for the metrics.
      this.pool = openPool(client, { max: 2, connectionTimeoutMillis });
      this.probes = openPool(client, {
        max: 1,
        connectionTimeoutMillis,
        query_timeout: TIMEOUT_MS,
      });
    } catch (error) {
      throw error instanceof SettingsError ? new SettingsError(error.faults.map(renamed)) : error;
    }
    this.watch();
  }

  /** Rejects with a `Failure` where a person must mend something, and an `Outage` where time may. */
  async query<Row extends QueryResultRow>(sql: string, values: unknown[] = []): Promise<Row[]> {
    try {
      return (await this.pool.query<Row>(sql, values)).rows;
    } catch (error) {
      throw explain(error as Error);
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await within(systemClock, CLOSING_MS, Promise.allSettled([this.pool.end(), this.probes.end()]));
    this.connections.cutAll();
  }

  /** A timeout instead would leave one more backend waiting each time that the table is locked. */
  private watch(): void {
    this.timer = setTimeout(() => {
      void this.connections
        .cutDead(this.probes)
        .catch(() => this.connections.cutAll())
        .finally(() => this.probes.ending || this.watch());
    }, WATCH_INTERVAL_MS);
  }
}
