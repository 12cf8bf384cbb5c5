import { type Ban, type Hastening, type Listed, LISTED_IN_MEMORY } from '@hookjet/policy';
import { type Position, SHARED, type WorkspaceUid } from '@hookjet/records';
import type { Endpoint, User, Workspace } from '@hookjet/storage';
import type { Pool } from 'pg';

/** Of a user or a key. */
export type Standing = Pick<User, 'id' | 'active' | 'admin'>;

export type EndpointRow = Pick<
  Endpoint,
  | 'uid'
  | 'id'
  | 'url'
  | 'scope'
  | 'userId'
  | 'keyId'
  | 'profile'
  | 'eventTypes'
  | 'filter'
  | 'ordered'
  | 'rateLimit'
  | 'status'
  | 'suspended'
  | 'resumedAt'
  | 'secrets'
  | 'enabledRevision'
> &
  Record<'owner' | 'key' | 'keyOwner', Standing | null> & {
    created: Position;
    enabled: Position;
    hastenings: Hastening[];
  };

export type WorkspaceRow = Omit<Workspace, 'metadata' | 'createdAt' | 'updatedAt'> & {
  endpoints: EndpointRow[];
  routingChanged: Position | null;
  /** What its own jobs ban. */
  banned: Ban[];
  listed: Listed[];
};

export interface WorkspaceReading {
  uid: WorkspaceUid;
  revision: number;
  sharedRevision: number;
  /** The id of the database that was read. */
  database: string;
  /** It has too many endpoints to be read in a batch. */
  isLarge: boolean;
  workspace: WorkspaceRow | null;
}

export interface Revision {
  uid: WorkspaceUid;
  revision: number;
}

// Uids and revisions fit in 53 bits, so `float8` brings them back exactly, and as numbers.

export interface RevisionState extends Revision {
  /** A change locks its row from before its marker until it ends. */
  isChanging: boolean;
}

/** It waits for no lock. */
export async function readRevisionStates(
  pool: Pool,
  uids: WorkspaceUid[],
): Promise<RevisionState[]> {
  const { rows } = await pool.query<RevisionState>(
    `with free as (select uid, revision from revisions where uid = any($1) for share skip locked)
     select uid::float8, coalesce(free.revision, revisions.revision)::float8 as revision,
       free.revision is null as "isChanging"
     from revisions left join free using (uid) where uid = any($1)`,
    [uids],
  );
  return rows;
}

const standing = (row: string): string =>
  `case when ${row}.id is not null then json_build_object('id', ${row}.id, 'active', ${row}.active, 'admin', ${row}.admin) end`;

const endpointsOf = (workspace: string): string => `
  select e.uid, e.id, e.url, e.scope, e.user_id as "userId", e.key_id as "keyId", e.profile,
    e.event_types as "eventTypes", e.filter, e.ordered, e.rate_limit as "rateLimit", e.status,
    e.suspended, e.resumed_at as "resumedAt", e.secrets, e.enabled_revision as "enabledRevision",
    json_build_object('sequence', e.created_sequence, 'time', e.created_time) as created,
    json_build_object('sequence', e.enabled_sequence, 'time', e.enabled_time) as enabled,
    array(
      select json_strip_nulls(json_build_object(
        'at', at, 'selection', selection, 'through', replace(through::text, '-', '')))
      from hastenings where endpoint_uid = e.uid order by at) as hastenings,
    ${standing('o')} as owner, ${standing('k')} as key, ${standing('ko')} as "keyOwner"
  from endpoints e
  left join users o on (o.workspace_uid, o.id) = (e.workspace_uid, e.user_id) and not e.creator_deleted
  left join api_keys k on (k.workspace_uid, k.id) = (e.workspace_uid, e.key_id)
  left join users ko on (ko.workspace_uid, ko.id) = (k.workspace_uid, k.user_id)
  where e.workspace_uid = ${workspace}
  order by e.created_at, e.uid`;

/** Of the jobs whose `workspace_uid` passes this test. */
export const bansOf = (test: string): string => `array(
  select selection || jsonb_build_object('kind', kind) from jobs
  where is_banning and workspace_uid ${test})`;

const latestIn = (table: string, kind: Ban['kind']): string => `(
  select acceptance, '${kind}' as kind from ${table} where workspace_uid = w.uid
  order by acceptance desc limit ${LISTED_IN_MEMORY})`;

/** This many take about two milliseconds to read. */
const MOST_ENDPOINTS_IN_BATCH = 100;

/** A large workspace comes without its endpoints. */
const READINGS = `
  select asked.uid::float8, coalesce(r.revision, 0)::float8 as revision,
    (select revision::float8 from revisions where uid = ${SHARED}) as "sharedRevision",
    (select id from database_id) as database, size."isLarge",
    (select json_build_object(
       'uid', w.uid, 'id', w.id, 'name', w.name, 'profile', w.profile,
       'externalIdJson', w.external_id_json, 'webhooksEnabled', w.webhooks_enabled,
       'workspaceScopeEnabled', w.workspace_scope_enabled,
       'ingestLimit', w.ingest_limit, 'rateLimit', w.rate_limit,
       'suspended', w.suspended, 'resumedAt', w.resumed_at,
       'routingChanged', (
         select json_build_object('sequence', marker_sequence, 'time', marker_time)
         from earlier_routing where workspace_uid = w.uid and marker_sequence is not null
         order by number desc limit 1),
       'banned', ${bansOf('= w.uid')},
       'listed', array(
         select json_build_array(replace(acceptance::text, '-', ''), kind)
         from (${latestIn('erased_events', 'erasure')} union all ${latestIn('withdrawn_events', 'withdrawal')}) latest
         order by acceptance desc limit ${LISTED_IN_MEMORY}),
       'endpoints', case when size."isLarge" then '[]'
         else (select coalesce(json_agg(e), '[]') from (${endpointsOf('w.uid')}) e) end)
     from workspaces w where w.uid = asked.uid) as workspace
  from unnest($1::bigint[]) as asked (uid) left join revisions r using (uid), lateral (
    select count(*) > ${MOST_ENDPOINTS_IN_BATCH} as "isLarge" from (
      select from endpoints where workspace_uid = asked.uid limit ${MOST_ENDPOINTS_IN_BATCH + 1}) few
  ) size`;

/** One statement, so that each workspace agrees with its revision. Large ones lack their endpoints. */
export async function readWorkspaces(
  pool: Pool,
  uids: WorkspaceUid[],
): Promise<WorkspaceReading[]> {
  return (await pool.query<WorkspaceReading>(READINGS, [uids])).rows;
}

/** Also one statement. Each endpoint is a row, and so is parsed as it arrives, between other work. */
export async function readLargeWorkspace(pool: Pool, uid: WorkspaceUid): Promise<WorkspaceReading> {
  const { rows } = await pool.query<{ reading?: WorkspaceReading; endpoint?: EndpointRow }>(
    `select to_json(r) as reading, null::json as endpoint from (${READINGS}) r
     union all select null, to_json(e) from (${endpointsOf('$2')}) e`,
    [[uid], uid],
  );
  const reading = rows.find((row) => row.reading)?.reading as WorkspaceReading;
  if (reading.workspace) reading.workspace.endpoints = rows.flatMap((row) => row.endpoint ?? []);
  return reading;
}

export async function readUids(pool: Pool, ids: string[]): Promise<Map<string, WorkspaceUid>> {
  const { rows } = await pool.query<Pick<Workspace, 'id' | 'uid'>>(
    'select id, uid::float8 from workspaces where id = any($1)',
    [ids],
  );
  return new Map(rows.map(({ id, uid }) => [id, uid]));
}

export async function readRevisions(pool: Pool, uids: WorkspaceUid[]): Promise<Revision[]> {
  const { rows } = await pool.query<Revision>(
    `select asked.uid::float8, coalesce(revision, 0)::float8 as revision
     from unnest($1::bigint[]) as asked (uid) left join revisions using (uid)`,
    [uids],
  );
  return rows;
}

/** What changed since `since`, less the overlap. Times are by the clock of Postgres. */
export async function readChanges(
  pool: Pool,
  since: Date | undefined,
  overlapMs: number,
): Promise<{ now: Date | undefined; changes: Revision[] }> {
  const { rows } = await pool.query<{ now: Date; changes: Revision[] }>({
    text: `select now(), coalesce(json_agg(json_build_object('uid', uid, 'revision', revision)), '[]') as changes
           from revisions where changed_at > coalesce($1, now()) - $2 * interval '1 ms'`,
    values: [since, overlapMs],
  });
  return { now: rows[0]?.now, changes: rows[0]?.changes ?? [] };
}
