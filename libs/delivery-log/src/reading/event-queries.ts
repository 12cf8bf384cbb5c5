import { type EventOutcome, SHARED, type Stamp, type WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { QueryConfig } from 'pg';
import { toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import type { EventDetail } from '../tables/tables';
import { Conditions, type Period } from './conditions';

export interface EventFilter extends Period {
  readonly id?: string;
  readonly type?: string;
  readonly reference?: string;
  readonly recipient?: string;
}

interface EventColumns {
  workspace_uid: string;
  acceptance: string;
  occurred_at: string;
  id: string;
  type: string;
  outcome: EventOutcome;
  reference: string | null;
  producer_key_id: string | null;
  source: string | null;
  audience: 'recipients' | null;
  detail: string | null;
  erased: boolean | null;
}

export type StoredEvent = Omit<EventColumns, 'workspace_uid' | 'detail' | 'erased'> &
  EventDetail & { workspace: WorkspaceUid; acceptance: Stamp; erased: boolean };

/** An event must have one of the `ids` and one of the `references`, of those that are given. */
export type EventNames =
  | { readonly ids: readonly string[]; readonly references?: readonly string[] }
  | { readonly ids?: undefined; readonly references: readonly string[] };

const storedEventOf = ({ workspace_uid, detail, ...row }: EventColumns): StoredEvent => ({
  ...row,
  ...(JSON.parse(detail ?? '{}') as EventDetail),
  workspace: Number(workspace_uid) as WorkspaceUid,
  acceptance: toStamp(row.acceptance),
  erased: row.erased === true,
});

function eventsQuery(
  workspace: WorkspaceUid,
  filter: EventFilter,
  limit: number,
  after?: Stamp,
): QueryConfig {
  const byRecipient = filter.recipient !== undefined;
  const where = new Conditions()
    .add('workspace_uid =', workspace)
    .add('id =', filter.id)
    .add('type =', filter.type)
    .add('reference =', filter.reference)
    .add('user_id =', filter.recipient)
    .add('acceptance <', after)
    .within('acceptance', filter);
  const events = byRecipient
    ? 'log_recipients join log_events using (workspace_uid, acceptance)'
    : 'log_events';
  const text = `select * from ${events} where ${where.sql} order by acceptance desc limit ${limit}`;
  return { text, values: where.values };
}

@Injectable()
export class EventQueries {
  constructor(private readonly pool: LogPool) {}

  /** Newest first. */
  async list(
    workspace: WorkspaceUid,
    filter: EventFilter,
    limit: number,
    after?: Stamp,
  ): Promise<StoredEvent[]> {
    const query = eventsQuery(workspace, filter, limit, after);
    return (await this.pool.query<EventColumns>(workspace, query)).rows.map(storedEventOf);
  }

  /** Of all workspaces, newest first. It reads every event that goes by these names. */
  async listNamed(names: EventNames, limit: number, after?: Stamp): Promise<StoredEvent[]> {
    const where = new Conditions().add('acceptance <', after);
    if (names.ids) where.addSql(`id = any(${where.bind(names.ids)})`);
    if (names.references) where.addSql(`reference = any(${where.bind(names.references)})`);
    const text = `select * from log_events where ${where.sql} order by acceptance desc limit ${limit}`;
    return (await this.pool.query<EventColumns>(SHARED, text, where.values)).rows.map(
      storedEventOf,
    );
  }

  /** As it was published, with no additions. Undefined if it is erased, or was never copied to the log. */
  async data(workspace: WorkspaceUid, acceptance: Stamp): Promise<Buffer | undefined> {
    const text = 'select data from log_contents where workspace_uid = $1 and acceptance = $2';
    const { rows } = await this.pool.query<{ data: Buffer }>(workspace, text, [
      workspace,
      acceptance,
    ]);
    return rows[0]?.data;
  }
}
