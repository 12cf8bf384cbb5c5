import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { ClientBase, Pool } from 'pg';
import { deliveryId, type EndpointUid, type WorkspaceUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { TEST_BODY_KEY } from '../log/vocabulary';
import { BulkTable } from '../projection/bulk-table';
import type { Fold } from '../projection/fold';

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
  mail: { reason: AutomaticReason } | CreatorLeft;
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
  'do nothing',
);

/** Matches no endpoint that is off or has been turned on since, so a replay can do no harm. */
const ASK_TO_DISABLE = `
  insert into notices (key, kind, workspace_uid, endpoint_uid, happened_at, detail)
  select 'disable ' || uid || ' ' || enabled_revision, 'disable', workspace_uid, uid, $3, $4
  from endpoints where uid = $1 and status = 'active' and enabled_revision <= $2
  on conflict do nothing`;

const ADD_FROM_JSON = `
  insert into notices (key, kind, workspace_uid, endpoint_uid, happened_at, detail)
  select * from json_to_recordset(?)
    as n (key text, kind text, workspace bigint, endpoint bigint, "at" bigint, detail text)
  on conflict do nothing`;

/** What must follow from a fact is stored in the same transaction as the fact itself. */
@Injectable()
export class Outbox {
  constructor(private readonly settings: Settings) {}

  async add(client: ClientBase | Pool, notices: readonly Notice[]): Promise<void> {
    await noticesTable.write(client, this.wanted(notices));
  }

  /** Like `add`, inside a change of settings. */
  async addToChange(em: EntityManager, notices: readonly Notice[]): Promise<void> {
    await em.execute(ADD_FROM_JSON, [JSON.stringify(this.wanted(notices))]);
  }

  async addFrom(client: ClientBase, fold: Fold): Promise<void> {
    for (const { endpoint, change, revision, at } of fold.endpointUpdates) {
      if (change !== 'failing' && change !== 'gone') continue;
      const detail: NoticeDetails['disable'] = { reason: change, revision };
      await client.query(ASK_TO_DISABLE, [endpoint, revision, at, JSON.stringify(detail)]);
    }
    if (this.settings.operationsWorkspace) await this.add(client, [...eventsIn(fold)]);
  }

  /** Leaves out the kinds that this installation has nowhere to send. */
  private wanted(notices: readonly Notice[]): Notice[] {
    const { smtpUrl, operationsWorkspace } = this.settings;
    return notices.filter(({ kind }) => (kind === 'mail' ? smtpUrl : operationsWorkspace));
  }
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
