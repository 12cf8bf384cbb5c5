import { Outage } from '@hookjet/errors';
import type { WorkspaceUid } from '@hookjet/records';
import { Budget, Shares } from '@hookjet/shares';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { QueryConfig, QueryResult, QueryResultRow } from 'pg';

/** By then its caller has probably gone, and giving up keeps the line short. */
const PATIENCE_MS = 30_000;

export class LogBusy extends Outage {}

/**
 * For the queries that a request makes on the log, which can be slow. They have connections of their
 * own, and no workspace gets them all.
 */
@Injectable()
export class LogPool {
  private readonly shares: Shares<WorkspaceUid>;

  constructor(private readonly database: Database) {
    const limit = database.logPool.options.max;
    this.shares = new Shares(new Budget({ limit, soon: queueMicrotask }));
  }

  query<Row extends QueryResultRow>(
    workspace: WorkspaceUid,
    query: string | QueryConfig,
    values?: unknown[],
  ): Promise<QueryResult<Row>> {
    const deadline = Date.now() + PATIENCE_MS;
    return this.shares.of(workspace).during(1, () => {
      if (Date.now() > deadline) throw new LogBusy('Too many queries of the log are waiting');
      return this.database.logPool.query<Row>(query, values);
    });
  }
}
