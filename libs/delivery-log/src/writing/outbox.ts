import { deliveryId, type EndpointUid, type Warning, type WorkspaceUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { isoTime } from '@hookjet/text';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { ClientBase } from 'pg';
import { BulkTable } from '../tables/bulk-table';
import { TEST_BODY_KEY } from '../tables/columns';
import type { Fold } from '../writing/fold';

export type AutomaticReason = 'failing' | 'gone';

export type Departure = 'deactivated' | 'deleted';

/** A user has left, and these workspace endpoints were created by them. */
export interface CreatorLeft {
  readonly user: string;
  readonly departure: Departure;
  /** Of the change in which they left. */
  readonly revision: number;
  readonly endpoints: readonly EndpointUid[];
}

/** For a notice that is about several endpoints, and must not go with any one that is deleted. */
export const NO_ENDPOINT = 0 as EndpointUid;

/** What each kind of notice needs, beside the endpoint that it is about. */
export interface NoticeDetails {
  disable: { reason: AutomaticReason; revision: number };
  mail: { reason: AutomaticReason } | Warning | CreatorLeft;
  event: { type: string; data?: object };
}

export type NoticeKind = keyof NoticeDetails;

export interface Notice<Kind extends NoticeKind = NoticeKind> {
  /** The same for the same cause, so that a fact that comes twice gives one notice. */
  readonly key: string;
  readonly kind: Kind;
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  readonly at: number;
  readonly detail: NoticeDetails[Kind];
}

const noticesTable = new BulkTable<Notice>(
  'notices',
  {
    key: ['text', (notice) => notice.key],
    kind: ['text', (notice) => notice.kind],
    workspace_uid: ['int8', (notice) => notice.workspace],
    endpoint_uid: ['int8', (notice) => notice.endpoint],
    happened_at: ['int8', (notice) => notice.at],
    detail: ['text', (notice) => JSON.stringify(notice.detail)],
  },
  { key: ['key'] },
);

/** Matches no endpoint that is off or has been turned on since, so a replay can do no harm. */
const ASK_TO_DISABLE = `
  insert into notices (key, kind, workspace_uid, endpoint_uid, happened_at, detail)
  select 'disable ' || uid || ' ' || enabled_revision, 'disable', workspace_uid, uid, $3, $4
  from endpoints where uid = $1 and status = 'active' and enabled_revision <= $2
  on conflict do nothing`;

/** Changes no row for a run that people have been warned of, or for an earlier one. */
const NOTE_WARNING = `
  insert into log_warnings as old (endpoint_uid, workspace_uid, since)
  select uid, workspace_uid, $2 from endpoints where uid = $1
  on conflict (endpoint_uid) do update set since = excluded.since where excluded.since > old.since`;

const ADD_FROM_JSON = `
  insert into notices (key, kind, workspace_uid, endpoint_uid, happened_at, detail)
  select * from json_to_recordset(?)
    as n (key text, kind text, workspace bigint, endpoint bigint, "at" bigint, detail text)
  on conflict do nothing`;

export const GIVE_UP_AFTER = '7 days';

const NEXT = `
  select key, workspace_uid, endpoint_uid, happened_at, detail,
    extract(epoch from due_at - now())::float8 * 1000 as wait
  from notices where kind = $1 order by due_at limit $2`;

/** One second, doubling to five minutes. */
const POSTPONE = `
  update notices set tries = tries + 1,
    due_at = now() + least(2 ^ least(tries, 9), 300) * interval '1 second'
  where key = $1 and (tries < 10 or to_timestamp(happened_at / 1000) > now() - interval '${GIVE_UP_AFTER}')`;

interface Row {
  key: string;
  workspace_uid: string;
  endpoint_uid: string;
  happened_at: string;
  detail: string;
  wait: number;
}

/** What must follow from a fact is stored in the same transaction as the fact itself. */
@Injectable()
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  /** Inside a change of settings. Only the worker knows which kinds it has somewhere to send. */
  async addToChange(em: EntityManager, notices: readonly Notice[]): Promise<void> {
    await em.execute(ADD_FROM_JSON, [JSON.stringify(notices)]);
  }

  async addFrom(client: ClientBase, fold: Fold): Promise<void> {
    for (const { endpoint, change, revision, at } of fold.endpointUpdates) {
      if (change !== 'failing' && change !== 'gone') continue;
      const detail: NoticeDetails['disable'] = { reason: change, revision };
      await client.query(ASK_TO_DISABLE, [endpoint, revision, at, JSON.stringify(detail)]);
    }
    const notices: Notice[] = [];
    for (const { workspace, endpoint, at, warning } of fold.newEndpointUpdates) {
      if (!warning) continue;
      const { rowCount } = await client.query(NOTE_WARNING, [endpoint, warning.since]);
      if (rowCount) notices.push(...noticesOf(warning, { workspace, endpoint, at }));
    }
    const events = this.settings.operationsWorkspace ? eventsIn(fold) : [];
    await noticesTable.write(client, [...notices, ...events]);
  }

  /** The first in line, each with the milliseconds until it is due. */
  async next<Kind extends NoticeKind>(
    kind: Kind,
    limit: number,
  ): Promise<{ notice: Notice<Kind>; wait: number }[]> {
    const { rows } = await this.database.pool.query<Row>(NEXT, [kind, limit]);
    return rows.map((row) => ({
      notice: {
        key: row.key,
        kind,
        workspace: Number(row.workspace_uid) as WorkspaceUid,
        endpoint: Number(row.endpoint_uid) as EndpointUid,
        at: Number(row.happened_at),
        detail: JSON.parse(row.detail) as NoticeDetails[Kind],
      },
      wait: row.wait,
    }));
  }

  /** False if it has been failing for too long. */
  async postpone({ key }: Notice): Promise<boolean> {
    return Boolean((await this.database.pool.query(POSTPONE, [key])).rowCount);
  }

  async remove(notices: readonly Notice[]): Promise<void> {
    const keys = notices.map(({ key }) => key);
    await this.database.pool.query('delete from notices where key = any($1)', [keys]);
  }

  /** Puts what follows from a notice in its place, once. */
  replace({ key }: Notice, following: readonly Notice[]): Promise<void> {
    return this.database.transaction(async ({ client }) => {
      const { rowCount } = await client.query('delete from notices where key = $1', [key]);
      if (rowCount) await noticesTable.write(client, following);
    });
  }
}

function noticesOf(
  warning: Warning,
  occasion: Pick<Notice, 'workspace' | 'endpoint' | 'at'>,
): [Notice<'mail'>, Notice<'event'>] {
  const { since, failures, errorCode } = warning;
  const type = 'endpoint.failing';
  const key = `${type} ${occasion.endpoint} ${since}`;
  const data = { failing_since: isoTime(since), failures, error_code: errorCode };
  return [
    { ...occasion, key: `mail ${key}`, kind: 'mail', detail: warning },
    { ...occasion, key, kind: 'event', detail: { type, data } },
  ];
}

function* eventsIn(fold: Fold): Iterable<Notice<'event'>> {
  for (const { workspace, endpoint, change, at } of fold.newEndpointUpdates) {
    if (change !== 'paused' && change !== 'resumed') continue;
    const type = change === 'paused' ? 'endpoint.paused' : 'endpoint.recovered';
    yield {
      key: `${type} ${endpoint} ${at}`,
      kind: 'event',
      workspace,
      endpoint,
      at,
      detail: { type },
    };
  }
  for (const { delivery, attempt, attemptCount, deadReason } of fold.newlyDead) {
    if (delivery.bodyKey === TEST_BODY_KEY) continue;
    const data = {
      delivery_id: deliveryId(delivery),
      event_id: delivery.eventId,
      event_type: delivery.eventType,
      attempt_count: attemptCount,
      reason: deadReason ?? null,
      error_code: attempt?.errorCode ?? null,
    };
    yield {
      key: `delivery.dead ${data.delivery_id} ${attemptCount}`,
      kind: 'event',
      workspace: delivery.workspace,
      endpoint: delivery.endpoint,
      at: Date.now(),
      detail: { type: 'delivery.dead', data },
    };
  }
}
