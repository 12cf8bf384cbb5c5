import { Broker } from '@hookjet/broker';
import { type Stamp, timeOf, type WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Conditions } from '../reading/conditions';
import { toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { NAMED, namedValues, type Stamped } from '../tables/named-rows';
import type { Search } from './selected-events';
import { inWorkspaces } from './selection-conditions';

export type EventsByWorkspace = readonly (readonly [WorkspaceUid, readonly Stamp[]])[];

const UNERASED = `
  select workspace::float8, array_agg(distinct stamp::text) as stamps from ${NAMED}
  where exists (select from workspaces where uid = named.workspace) and not exists (
    select from erased_events
    where (workspace_uid, acceptance) = (named.workspace, named.stamp) offset 0)
  group by workspace`;

/** What Postgres can say of a job's events that have left the log. */
@Injectable()
export class ExpiredEvents {
  constructor(
    private readonly pool: LogPool,
    private readonly broker: Broker,
  ) {}

  /** The first partition beyond `after` that may have any. All of them were accepted before `before`. */
  async nextPartition(
    { owner, selection }: Omit<Search, 'kind'>,
    after = -1,
  ): Promise<{ partition: number; before: number } | undefined> {
    const partition = `(w.uid % ${this.broker.partitions})::int`;
    const where = new Conditions()
      .add(`${partition} >`, after)
      .add('m.cutoff >', selection.from && timeOf(selection.from));
    const text = `
      select ${partition} as partition,
        least(max(m.cutoff), ${where.bind(timeOf(selection.before))})::float8 as before
      from workspaces w join expiry_marks m on m.workspace_uid = w.uid
      where ${where.sql} and ${inWorkspaces(where, selection)} group by 1 order by 1 limit 1`;
    type Row = { partition: number; before: number };
    return (await this.pool.query<Row>(owner, text, where.values)).rows[0];
  }

  /** Leaves out repeats, and those that are erased already or whose workspace is deleted. */
  async unerased(
    { owner }: Pick<Search, 'owner'>,
    events: readonly Stamped[],
  ): Promise<EventsByWorkspace> {
    if (events.length === 0) return [];
    type Row = { workspace: WorkspaceUid; stamps: string[] };
    const { rows } = await this.pool.query<Row>(owner, UNERASED, namedValues(events));
    return rows.map(({ workspace, stamps }) => [workspace, stamps.map(toStamp)]);
  }
}
