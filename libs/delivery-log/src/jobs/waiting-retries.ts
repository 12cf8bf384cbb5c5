import { Broker } from '@hookjet/broker';
import type { Selection } from '@hookjet/policy';
import type { EndpointUid, Stamp, WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { SelectedEvent } from './selected-events';
import { conditionsOf } from './selection-conditions';
import { Conditions } from '../reading/conditions';
import { attemptEnds } from '../tables/attempt-lines';
import { toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { holdOffProjector } from '../tables/projector-lock';
import { isSendable } from '../tables/sendable';

/** One endpoint's waiting retries. */
export interface RetrySearch {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  /** Absent for all of them. */
  readonly selection?: Selection;
}

/** The partition's log waits while a batch is changed. */
const BATCH = 500;
const SAMPLE = 10;

const ACCEPTANCE = 'coalesce(d.redelivery_of, d.stamp)';

/** On `log_deliveries d`. The sum keeps Postgres to the endpoint's own index. */
const waitingAt = ({ workspace, endpoint }: RetrySearch, where: Conditions): Conditions =>
  where
    .addSql(`d.state = 'failed'`)
    .add('d.endpoint_uid =', endpoint)
    .add('d.workspace_uid + 0 =', workspace);

function isWanted({ selection }: RetrySearch, values: unknown[]): string {
  const sendable = isSendable('d.workspace_uid', ACCEPTANCE);
  if (!selection) return sendable;
  return `${sendable} and exists (
    select from log_events e
    where e.workspace_uid = d.workspace_uid and e.acceptance = ${ACCEPTANCE}
      and ${conditionsOf(selection, new Conditions(values)).sql} offset 0)`;
}

/** The retries that wait at an endpoint, as the log has them. */
@Injectable()
export class WaitingRetries {
  constructor(
    private readonly database: Database,
    private readonly pool: LogPool,
    private readonly broker: Broker,
  ) {}

  async count(search: RetrySearch): Promise<{ total: number; sample: SelectedEvent[] }> {
    const where = waitingAt(search, new Conditions());
    const text = `
      select (select id from workspaces where uid = workspace_uid) as "workspaceId", *
      from (
        select d.workspace_uid, ${ACCEPTANCE} as acceptance, d.event_id as id, d.event_type as type,
          (count(*) over ())::int as total
        from log_deliveries d where ${where.sql} and ${isWanted(search, where.values)}
        order by d.stamp desc limit ${SAMPLE}) newest`;
    type Row = SelectedEvent & { total: number };
    const { rows } = await this.pool.query<Row>(search.workspace, text, where.values);
    const sample = rows.map((row) => ({ ...row, acceptance: toStamp(row.acceptance) }));
    return { total: rows[0]?.total ?? 0, sample };
  }

  /**
   * Looks at the next batch, and shows those that were waiting at `at` as due by then, as delivery
   * takes them to be. One that has failed again since keeps its new time. Nothing at the end.
   */
  showDue(
    search: RetrySearch,
    at: number,
    after?: Stamp,
  ): Promise<{ last: Stamp; retries: number } | undefined> {
    const where = waitingAt(search, new Conditions()).add('d.stamp >', after);
    const time = `${where.bind(at)}::int8`;
    const text = `
      with batch as materialized (
        select d.workspace_uid, d.stamp, d.redelivery_of, d.attempts
        from log_deliveries d where ${where.sql} order by d.stamp limit ${BATCH}),
      due as materialized (
        select stamp from batch d
        where ${time} > all(${attemptEnds('d.attempts')}) and ${isWanted(search, where.values)}),
      shown as (
        update log_deliveries set next_attempt_at = ${time}
        where endpoint_uid = ${where.bind(search.endpoint)} and stamp = any(array(select stamp from due))
          and next_attempt_at > ${time})
      select (select stamp from batch order by stamp desc limit 1) as last,
        (select count(*)::int from due) as retries`;
    return this.database.transaction(async ({ client }) => {
      await holdOffProjector(client, this.broker.partitionOf(search.workspace));
      type Row = { last: string | null; retries: number };
      const [row] = (await client.query<Row>(text, where.values)).rows;
      return row?.last ? { last: toStamp(row.last), retries: row.retries } : undefined;
    });
  }
}
