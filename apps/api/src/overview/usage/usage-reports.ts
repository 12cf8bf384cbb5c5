import { TooFine, Usage, type UsageRow, type UsageSearch } from '@hookjet/delivery-log';
import { Database, Workspace } from '@hookjet/storage';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import { decodeCursor, mapPage, type Page, Problem, toPage } from '../../http';
import type { UsageQuery, UsageView } from './usage-fields';
import { periodOf } from './usage-period';

/** A few milliseconds of work for the event loop, and under a megabyte. */
const ROWS_PER_READ = 2000;

const usageView = (row: UsageRow): UsageView => ({ ...row, start: isoTime(row.start) });

function explain(error: unknown): never {
  if (!(error instanceof TooFine)) throw error;
  const message =
    error.field === 'bucket'
      ? 'must be a multiple of 15m, since counts by the minute are kept for only two days'
      : 'must be on a quarter of an hour, since the log no longer has all the rows around that time';
  throw Problem.field(error.field, message, 'USAGE_NOT_EXACT');
}

@Injectable()
export class UsageReports {
  constructor(
    private readonly database: Database,
    private readonly usage: Usage,
  ) {}

  async page(query: UsageQuery): Promise<Page<UsageView>> {
    const cursor = decodeCursor(query.cursor, ['string', 'number']);
    const after = cursor && { workspace: cursor[0], start: cursor[1] };
    const search = await this.searchFor(query);
    const rows = await this.usage.list(search, query.limit + 1, after).catch(explain);
    return mapPage(
      toPage(rows, query.limit, ({ workspace, start }) => [workspace, start]),
      usageView,
    );
  }

  /** Whatever can be refused is refused before the first row. The rest are read as they are taken. */
  async whole(query: UsageQuery): Promise<AsyncIterable<UsageView>> {
    const search = await this.searchFor(query);
    await this.usage.requireExact(search).catch(explain);
    return this.onFrom(await this.usage.list(search, ROWS_PER_READ).catch(explain), search);
  }

  private async *onFrom(first: UsageRow[], search: UsageSearch): AsyncGenerator<UsageView> {
    for (let rows = first; rows.length > 0;) {
      yield* rows.map(usageView);
      const last = rows[ROWS_PER_READ - 1];
      rows = last ? await this.usage.list(search, ROWS_PER_READ, last) : [];
    }
  }

  /** A mistyped workspace must not pass for one that used nothing. */
  private async searchFor(query: UsageQuery): Promise<UsageSearch> {
    const period = periodOf(query, Date.now());
    if (query.workspace === undefined) return period;
    const workspace = await this.database.fork().findOne(Workspace, { id: query.workspace });
    if (!workspace) throw Problem.notFound('workspace');
    return { ...period, workspace: workspace.uid };
  }
}
