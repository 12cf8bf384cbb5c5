import { type EndpointUid, firstStampAt, SHARED, type WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { UNFINISHED_STATES } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { Conditions } from './conditions';

export const TROUBLES = ['failing', 'paused', 'backlogged', 'disabled'] as const;
export type Trouble = (typeof TROUBLES)[number];

/** A delivery that can go is sent within about a second, and a busy log is up to five behind. */
const LATE_AFTER_MS = 10_000;
/** A few retries are a matter of `failing`. */
const MANY_RETRIES = 100;

export interface Health {
  readonly troubles: Trouble[];
  /** Of one that is failing. */
  readonly failure: { since: number; at: number; errorCode: string } | null;
  /** Its unfinished deliveries. */
  readonly waiting: number;
}

export interface EndpointSearch {
  readonly trouble?: Trouble;
  /** As `URL` spells it, without a final dot. */
  readonly hostname?: string;
  readonly port?: number;
  readonly metadata?: Readonly<Record<string, string>>;
  /** Only those that Hookjet itself turned off, and that were last changed since then. */
  readonly givenUpSince?: Date;
  readonly after?: readonly [position: number, uid: number];
}

export interface ListedEndpoint {
  readonly uid: EndpointUid;
  readonly workspace: WorkspaceUid;
  /** With the uid, its place in the list. */
  readonly position: number;
}

/** A list is read backwards along an index on `time` and `uid`, so a page costs the same in any. */
interface List {
  readonly from: string;
  readonly time: string;
  readonly uid: string;
  /** Whether `time` is a timestamp, and not milliseconds. */
  readonly isTimestamp?: boolean;
}

const joined = (table: string, alias: string, time: string): List => ({
  from: `${table} ${alias} join endpoints e on e.uid = ${alias}.endpoint_uid`,
  time: `${alias}.${time}`,
  uid: `${alias}.endpoint_uid`,
});

const LISTS: Record<Trouble | 'all', List> = {
  all: { from: 'endpoints e', time: 'e.created_at', uid: 'e.uid', isTimestamp: true },
  failing: joined('log_failures', 'f', 'since'),
  paused: joined('log_pauses', 'p', 'changed_at'),
  backlogged: joined('log_backlogs', 'b', 'since'),
  disabled: { from: 'endpoints e', time: 'e.updated_at', uid: 'e.uid', isTimestamp: true },
};

/** The subquery keeps to the index of unsuccessful deliveries, and reads at most `skip` + 1 of them. */
const hasDelivery = (test: string, skip = 0): string => `(
  select true from log_deliveries where endpoint_uid = b.endpoint_uid and ${test}
  order by stamp offset ${skip} limit 1)`;

/** Turning an endpoint off and on again ends its failing and its pause. */
function testOf(trouble: Trouble): string {
  const late = `state = 'pending' and attempt_count = 0 and stamp < '${firstStampAt(Date.now() - LATE_AFTER_MS)}'`;
  return {
    failing: `e.status = 'active' and f.failed_at >= e.enabled_time`,
    paused: `e.status = 'active' and p.change = 'paused' and e.enabled_revision <= p.revision`,
    // The rollup can be some seconds old, so the rows have the last word.
    backlogged: `(b.pending > 0 and ${hasDelivery(late)}
      or b.failed >= ${MANY_RETRIES} and ${hasDelivery(`state = 'failed'`, MANY_RETRIES - 1)})`,
    disabled: `e.status = 'disabled'`,
  }[trouble];
}

const WAITING = UNFINISHED_STATES.join(' + ');

const healthQuery = (): string => `
  with changes as (
    select endpoint_uid, sum(${WAITING}) as added from log_count_changes
    where workspace_uid = any(array(select workspace_uid from endpoints where uid = any($1)))
      and endpoint_uid = any($1) group by 1)
  select e.uid::float8, ${TROUBLES.map((trouble) => `(${testOf(trouble)}) as ${trouble}`).join(', ')},
    json_build_object('since', greatest(f.since, e.enabled_time), 'at', f.failed_at,
      'errorCode', f.error_code) as failure,
    greatest(coalesce(${WAITING}, 0) + coalesce(added, 0), 0)::float8 as waiting
  from endpoints e left join changes on changes.endpoint_uid = e.uid
    ${Object.entries({ f: 'log_failures', p: 'log_pauses', b: 'log_backlogs' })
      .map(
        ([alias, table]) =>
          `left join lateral (select * from ${table} where endpoint_uid = e.uid offset 0) ${alias} on true`,
      )
      .join(' ')}
  where e.uid = any($1)`;

type HealthRow = Record<Trouble, boolean | null> &
  Pick<Health, 'failure' | 'waiting'> & { uid: EndpointUid };

const PORT = `coalesce(substring(e.url from '^[^/]*//[^/?#]*:(\\d+)(?:[/?#]|$)')::int,
  case when e.url like 'https:%' then 443 else 80 end)`;

/** The endpoints of all workspaces, and what is wrong with them. */
@Injectable()
export class EndpointHealth {
  constructor(private readonly pool: LogPool) {}

  /** Newest first; with a `trouble`, those whose trouble is newest. */
  async list(search: EndpointSearch, limit: number): Promise<ListedEndpoint[]> {
    const { trouble, hostname, givenUpSince, after } = search;
    const { from, time, uid, isTimestamp } = LISTS[trouble ?? 'all'];
    const where = new Conditions()
      .addSql(trouble ? testOf(trouble) : 'true')
      .add(`${PORT} =`, search.port)
      .add('e.metadata @>', search.metadata)
      .add(`e.disabled_reason <> 'manual' and e.updated_at >=`, givenUpSince);
    if (hostname !== undefined) {
      where.addSql(`url_host_backwards(e.url) collate "C" = reverse(${where.bind(hostname)})`);
    }
    if (after) {
      const [position, last] = after.map((part) => `${where.bind(part)}::int8`);
      const then = isTimestamp
        ? `timezone('UTC', timestamp 'epoch' + ${position} * interval '1 microsecond')`
        : position;
      where.addSql(`(${time}, ${uid}) < (${then}, ${last})`);
    }
    const position = isTimestamp ? `(extract(epoch from ${time}) * 1000000)::int8` : time;
    const text = `
      select e.uid::float8, e.workspace_uid::float8 as workspace, ${position}::float8 as position
      from ${from} where ${where.sql} order by ${time} desc, ${uid} desc limit ${limit}`;
    return (await this.pool.query<ListedEndpoint>(SHARED, text, where.values)).rows;
  }

  /** It leaves out one that has been deleted. */
  async of(endpoints: readonly EndpointUid[]): Promise<Map<EndpointUid, Health>> {
    if (endpoints.length === 0) return new Map();
    const { rows } = await this.pool.query<HealthRow>(SHARED, healthQuery(), [endpoints]);
    return new Map(
      rows.map((row) => [
        row.uid,
        {
          troubles: TROUBLES.filter((trouble) => row[trouble]),
          failure: row.failing ? row.failure : null,
          waiting: row.waiting,
        },
      ]),
    );
  }
}
