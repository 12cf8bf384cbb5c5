import { Outage } from '@hookjet/errors';
import type { WorkspaceUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Log, Metrics, Readiness } from '@hookjet/telemetry';
import { type EntityManager, MikroORM } from '@mikro-orm/postgresql';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Pool } from 'pg';
import { Gauge } from 'prom-client';
import { clientFor, openPool, ormOptions } from './connection';
import { Connections } from './connections';
import { READ_ONLY, requireFitness } from './fitness';
import { MIGRATIONS_TABLE, migrationsList } from './migrations';
import { CONNECT_TIMEOUT_MS } from './routed-client';
import { runTransaction, type Transaction, type TransactionOptions } from './transaction';

const PROBE_INTERVAL_MS = 1000;
const PROBE_TIMEOUT_MS = 4000;
/** One missed probe may be this process's own stall. */
const MISSES_BEFORE_CUTTING = 2;

@Injectable()
export class Database implements OnModuleInit, OnApplicationShutdown {
  /** For raw, batched SQL. As always with pg, a `bigint` comes back as a string. */
  readonly pool: Pool;
  /** For `LogPool`, so that no slow query of the log keeps a read of the settings waiting. */
  readonly logPool: Pool;
  private readonly orm: MikroORM;
  private readonly probes: Pool;
  private readonly connections = new Connections();
  private readonly listeners: (() => void)[] = [];
  private state: 'unknown' | 'up' | 'down' = 'unknown';
  private refusal?: string;
  private misses = 0;
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    settings: Settings,
    private readonly log: Log,
    metrics: Metrics,
    readiness: Readiness,
  ) {
    const client = clientFor(settings, (made, socket) => this.connections.add(made, socket));
    this.pool = openPool(client, {
      max: settings.databasePoolSize,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    });
    this.logPool = openPool(client, {
      max: Math.max(2, Math.ceil(settings.databasePoolSize / 2)),
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    });
    this.orm = MikroORM.initSync(ormOptions(client, settings.databasePoolSize));
    // A connection of its own, so that a busy pool is not taken for an outage.
    this.probes = openPool(client, {
      max: 1,
      connectionTimeoutMillis: PROBE_TIMEOUT_MS,
      query_timeout: PROBE_TIMEOUT_MS,
    });

    const works = (): boolean => this.isUp && !this.connections.diskIsFull;
    readiness.register('postgres', works);
    new Gauge({
      name: 'hookjet_database_connected',
      help: 'Whether Postgres answers, takes writes and has the current schema.',
      aggregator: 'min',
      registers: [metrics.registry],
      collect(): void {
        this.set(Number(works()));
      },
    });
  }

  /** Whether it answers and takes writes, with the current schema. */
  get isUp(): boolean {
    return this.state === 'up';
  }

  /** False while Postgres is known to be away. */
  get available(): boolean {
    return this.state !== 'down';
  }

  /** Calls `listener` when Postgres first answers, and after each outage. */
  onAvailable(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Has a server that answers count as away, until this is called without a reason. */
  refuse(reason: string | undefined): void {
    this.refusal = reason;
    if (reason) this.enter(reason);
  }

  /** An entity manager with an identity map of its own. */
  fork(): EntityManager {
    if (this.refusal) throw new Outage(`Postgres is not used: ${this.refusal}`);
    return this.orm.em.fork();
  }

  /** Commits if `work` resolves, and rolls back if it rejects. */
  async transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    options?: TransactionOptions,
  ): Promise<Result> {
    return runTransaction(this.fork(), work, options);
  }

  /** Of a workspace's settings, including a change that another process made a moment ago. */
  async revisionOf(workspace: WorkspaceUid): Promise<number> {
    const { rows } = await this.pool.query<{ revision: number }>(
      'select revision::float8 from revisions where uid = $1',
      [workspace],
    );
    return rows[0]?.revision ?? 0;
  }

  onModuleInit(): void {
    void this.probe();
  }

  async onApplicationShutdown(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    const cut = setTimeout(() => this.connections.cutAll(), PROBE_INTERVAL_MS);
    await Promise.allSettled([
      this.pool.end(),
      this.logPool.end(),
      this.probes.end(),
      this.orm.close(),
    ]);
    clearTimeout(cut);
    this.connections.cutAll();
  }

  private async probe(): Promise<void> {
    const startedAt = performance.now();
    const fault = await this.check().catch((error: Error) => error.message || error.name);
    const unanswered = fault !== undefined && performance.now() - startedAt > PROBE_TIMEOUT_MS / 2;
    if (fault === undefined) await this.cutDeadConnections();
    if (this.closed) return;

    this.misses = unanswered ? this.misses + 1 : 0;
    // A server that hangs closes nothing, so open queries would wait for ever.
    if (this.misses >= MISSES_BEFORE_CUTTING) this.connections.cutAll();
    this.timer = setTimeout(() => void this.probe(), PROBE_INTERVAL_MS);
    this.enter(fault ?? this.refusal);
  }

  private enter(fault: string | undefined): void {
    const state = fault === undefined ? 'up' : 'down';
    if (state === this.state) return;
    if (state === 'down') this.log.error({ reason: fault }, 'Postgres is unavailable');
    else if (this.state === 'down') this.log.info({}, 'Postgres is available again');
    this.state = state;
    if (state === 'up') this.listeners.forEach((listener) => listener());
  }

  private async check(): Promise<string | undefined> {
    const outdated = 'its schema is out of date: run `hookjet migrate`';
    try {
      await requireFitness(this.probes);
      // Not the first release's wording, by which `findFirstReleaseApps` knows its apps.
      const { rowCount } = await this.probes.query(`select name from ${MIGRATIONS_TABLE}`);
      return (rowCount ?? 0) < migrationsList.length ? outdated : undefined;
    } catch (error) {
      const undefinedTable = '42P01';
      const { code } = error as { code?: string };
      if (code === undefinedTable) return outdated;
      if (code === READ_ONLY) this.connections.cutAll();
      throw error;
    }
  }

  private async cutDeadConnections(): Promise<void> {
    // If the question fails, so will the next probe.
    const connections = await this.connections.cutDead(this.probes).catch(() => 0);
    if (connections > 0) this.log.warn({ connections }, 'connections to Postgres had gone silent');
  }
}
