import type { FactPosition } from '@hookjet/broker';
import type { Selection } from '@hookjet/policy';
import { type EndpointUid, firstStampAt, type Stamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { RetrySearch } from './waiting-retries';

/** Of a `retry_waiting` job. */
export interface HasteningCursor {
  /** As they were counted. Many have gone by the time that the job looks at them. */
  readonly total: number;
  /** The log must have come this far before it is looked at. */
  readonly facts?: FactPosition;
  /** The last delivery that has been looked at. */
  readonly after?: Stamp;
}

/** Every process that serves a workspace keeps its selections in memory. */
export const MOST_SELECTIONS = { ofEndpoint: 50, bytesOfWorkspace: 4 * 1024 * 1024 };
/** An endpoint's latest also ends its back-off, for which delivery may be away. */
const LATEST_KEPT_MS = 3_600_000;

/** Each is later than the last, whatever the clocks of the API's replicas say. */
const ADD = `
  insert into hastenings (id, workspace_uid, endpoint_uid, at, selection)
  select ?, workspace_uid, uid,
    greatest(?, (select max(at) + 1 from hastenings where endpoint_uid = endpoints.uid)), ?
  from endpoints where workspace_uid = ? and uid = ? returning true`;

const HAS_ROOM = `
  select count(*) filter (where endpoint_uid = ?) < ${MOST_SELECTIONS.ofEndpoint}
    and coalesce(sum(octet_length(selection::text)), 0) < ${MOST_SELECTIONS.bytesOfWorkspace} as "hasRoom"
  from hastenings where workspace_uid = ? and selection is not null`;

const hasEnded = (row: string): string =>
  `not exists (select from jobs where id = ${row}.id and cursor is not null)`;
const LATER = 'select from hastenings later where endpoint_uid = h.endpoint_uid and at > h.at';

/** Once its job has ended, the log shows each of its retries as due by its time. */
const FORGET = `
  delete from hastenings h
  where endpoint_uid = coalesce($1, endpoint_uid) and ${hasEnded('h')} and (
    exists (${LATER} and selection is null and through is null and ${hasEnded('later')})
    or (at < $2 or exists (${LATER})) and not exists (
      select from log_deliveries
      where endpoint_uid = h.endpoint_uid and state = 'failed' and next_attempt_at <= h.at offset 0))`;

/** The orders that make waiting retries due. What takes an `em` belongs in a change of settings. */
@Injectable()
export class Hastenings {
  constructor(private readonly database: Database) {}

  /** False if the endpoint is gone. */
  async add(em: EntityManager, id: Stamp, search: RetrySearch): Promise<boolean> {
    const { workspace, endpoint, selection } = search;
    const values = [id, Date.now(), selection ? JSON.stringify(selection) : null];
    return (await em.execute<object[]>(ADD, [...values, workspace, endpoint])).length > 0;
  }

  async hasRoomForSelection(em: EntityManager, search: RetrySearch): Promise<boolean> {
    const [row] = await em.execute<{ hasRoom: boolean }[]>(HAS_ROOM, [
      search.endpoint,
      search.workspace,
    ]);
    return row?.hasRoom ?? true;
  }

  /** Undefined if its endpoint has been deleted. */
  async find(id: Stamp): Promise<(RetrySearch & { at: number }) | undefined> {
    type Row = Omit<RetrySearch, 'selection'> & { at: number; selection: Selection | null };
    const text = `
      select workspace_uid::float8 as workspace, endpoint_uid::float8 as endpoint, at::float8, selection
      from hastenings where id = $1`;
    const [row] = (await this.database.pool.query<Row>(text, [id])).rows;
    return row && { ...row, selection: row.selection ?? undefined };
  }

  /** The deliveries after `through` keep their times. */
  async cutShort(em: EntityManager, id: Stamp, through = firstStampAt(0)): Promise<void> {
    await em.execute('update hastenings set through = ? where id = ?', [through, id]);
  }

  /** Those that no retry needs any more. The engine need not be told, since they change nothing. */
  async forgetSpent(endpoint?: EndpointUid): Promise<void> {
    await this.database.pool.query(FORGET, [endpoint, Date.now() - LATEST_KEPT_MS]);
  }
}
