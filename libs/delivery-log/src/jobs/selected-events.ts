import type { BanKind, Selection } from '@hookjet/policy';
import type { EventOutcome, Stamp, WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { Conditions } from '../reading/conditions';
import { IN_ANY_STATE, toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { isListedIn, isSendable } from '../tables/sendable';
import { conditionsOf, inWorkspaces } from './selection-conditions';

export interface SelectedEvent {
  readonly workspaceId: string;
  readonly acceptance: Stamp;
  readonly id: string;
  readonly type: string;
}

/** A selection, or the part of it that had one outcome. Its queries are charged to `owner`. */
export interface Search {
  readonly kind: BanKind;
  readonly owner: WorkspaceUid;
  readonly selection: Selection;
  readonly outcome?: EventOutcome;
}

const SAMPLE = 10;

const conditionsFor = ({ selection, outcome }: Search): Conditions =>
  conditionsOf(selection).add('e.outcome =', outcome);

/**
 * The events of `selected`, and those that carry a part of one. A collapsed event's recipients, with
 * their additions, went out in the bodies of the event that took its place.
 */
const WITH_CARRIERS = `
  select workspace_uid, acceptance, id, type from selected
  union
  select later.workspace_uid, later.acceptance, later.id, later.type
  from (
    select workspace_uid, acceptance, detail::jsonb from selected where outcome = 'collapsed' offset 0
  ) s, lateral (
    select * from log_events l where l.workspace_uid = s.workspace_uid and l.id = s.detail->>'collapsedInto'
    order by l.acceptance < s.acceptance, l.acceptance limit 1
  ) later
  where s.detail ? 'recipients' and (later.outcome = 'held' or exists (
    select from log_deliveries d
    where d.workspace_uid = later.workspace_uid and ${IN_ANY_STATE} and d.stamp = later.acceptance
      and s.detail->'recipients' ? substring(d.body_key from ':(.*)') offset 0))`;

const SELECTED = 'e.workspace_uid, e.acceptance, e.id, e.type, e.outcome, e.detail';

/** By kind: the events that it acts on, those of them that are left to do, and where its own work is listed. */
const KINDS = {
  erasure: {
    found: WITH_CARRIERS,
    isLeft: `not ${isListedIn('erased_events', 'found.workspace_uid', 'found.acceptance')}`,
    listedAt: 'erased_at from erased_events',
  },
  // An event that took a withdrawn one's place has its own data, and stands.
  withdrawal: {
    found: 'select workspace_uid, acceptance, id, type from selected',
    isLeft: isSendable('found.workspace_uid', 'found.acceptance'),
    listedAt: 'withdrawn_at from withdrawn_events',
  },
};

/** Finds in the log the events that an erasure or a withdrawal has yet to act on. */
@Injectable()
export class SelectedEvents {
  constructor(private readonly pool: LogPool) {}

  /** What has been done since `asOf` still counts, so a job's total does not depend on its start. */
  async count(search: Search, asOf: number): Promise<{ total: number; sample: SelectedEvent[] }> {
    const where = conditionsFor(search);
    const { found, isLeft, listedAt } = KINDS[search.kind];
    const text = `
      with selected as (
        select e.* from workspaces w, lateral (
          select ${SELECTED} from log_events e where e.workspace_uid = w.uid and ${where.sql} offset 0) e
        where ${inWorkspaces(where, search.selection)})
      select (select w.id from workspaces w where w.uid = workspace_uid) as "workspaceId", *
      from (
        select found.*, (count(*) over ())::int as total from (${found}) found
        where ${isLeft} or ${where.bind(asOf)} <= (
          select ${listedAt} where (workspace_uid, acceptance) = (found.workspace_uid, found.acceptance))
        order by acceptance desc limit ${SAMPLE}) newest`;
    type Row = SelectedEvent & { total: number };
    const { rows } = await this.pool.query<Row>(search.owner, text, where.values);
    const sample = rows.map((row) => ({ ...row, acceptance: toStamp(row.acceptance) }));
    return { total: rows[0]?.total ?? 0, sample };
  }

  /** The first workspace beyond `after` that has any. */
  async nextWorkspace(search: Search, after = 0): Promise<WorkspaceUid | undefined> {
    const where = conditionsFor(search);
    const text = `
      select w.uid::float8 from workspaces w
      where w.uid > ${where.bind(after)} and ${inWorkspaces(where, search.selection)}
        and exists (select from log_events e where e.workspace_uid = w.uid and ${where.sql} offset 0)
      order by w.uid limit 1`;
    const { rows } = await this.pool.query<{ uid: WorkspaceUid }>(search.owner, text, where.values);
    return rows[0]?.uid;
  }

  /** Looks at the next `limit`, oldest first, and gives those that are left to do. Nothing at the end. */
  async nextBatch(
    search: Search,
    { workspace, after }: { workspace: WorkspaceUid; after?: Stamp },
    limit: number,
  ): Promise<{ last: Stamp; events: Stamp[] } | undefined> {
    const where = conditionsFor(search)
      .add('e.workspace_uid =', workspace)
      .add('e.acceptance >', after);
    const { found, isLeft } = KINDS[search.kind];
    const text = `
      with selected as (
        select ${SELECTED} from log_events e where ${where.sql} order by e.acceptance limit ${limit})
      select (select acceptance from selected order by acceptance desc limit 1) as last, array(
        select acceptance::text from (${found}) found where ${isLeft}
        order by found.acceptance) as events`;
    type Row = { last: string | null; events: string[] };
    const [row] = (await this.pool.query<Row>(search.owner, text, where.values)).rows;
    return row?.last ? { last: toStamp(row.last), events: row.events.map(toStamp) } : undefined;
  }
}
