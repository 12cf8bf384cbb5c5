import { Migration } from '@mikro-orm/migrations';
import { COUNTS } from './0012-count-the-log';

const WAITING = ['pending', 'delivering', 'failed'];
const sums = (columns: string[]): string => columns.map((column) => `sum(${column})`).join(', ');

/** Of the Latin, Greek and Cyrillic scripts, which `lower` leaves alone in a database with the C locale. */
const CAPITALS = Array.from({ length: 0x530 - 0xc0 }, (_, at) => String.fromCharCode(0xc0 + at))
  .filter((letter) => letter.toLowerCase() !== letter && letter.toLowerCase().length === 1)
  .sort();

/** Each leads with what is looked for, and so serves both one workspace and all of them. */
const EVENT_INDEXES = [
  `create index log_events_named on log_events (id, workspace_uid)`,
  `create index log_events_referenced on log_events (reference, workspace_uid, acceptance)
    where reference is not null`,
];

const ROLLUPS = [
  // The counts of the whole installation.
  `create table log_totals (
    start bigint not null,
    ${COUNTS.map((count) => `${count} bigint not null default 0`).join(', ')},
    width integer not null,
    primary key (width, start)
  ) with (fillfactor = 80)`,
  `insert into log_totals (width, start, ${COUNTS.join(', ')})
    select width, start, ${sums(COUNTS)} from log_counts
    where endpoint_uid = 0 and width in (60000, 3600000) group by 1, 2`,

  // Only endpoints with unfinished deliveries have a row. As with every rollup, the changes that
  // are noted have yet to be added.
  `create table log_backlogs (
    endpoint_uid bigint primary key,
    workspace_uid bigint not null,
    since bigint not null,
    ${WAITING.map((state) => `${state} bigint not null`).join(', ')}
  ) with (fillfactor = 80)`,
  `create index log_backlogs_by_age on log_backlogs (since, endpoint_uid)`,
  `insert into log_backlogs
    select endpoint_uid, workspace_uid, extract(epoch from now()) * 1000, ${sums(WAITING)} from (
      select endpoint_uid, workspace_uid, ${WAITING.map((state) => `(state = '${state}')::int as ${state}`).join(', ')}
      from log_deliveries where state in ('${WAITING.join(`', '`)}')
      union all
      select endpoint_uid, workspace_uid, ${WAITING.map((state) => `-${state}`).join(', ')}
      from log_count_changes) as counted
    where endpoint_uid in (select uid from endpoints) group by 1, 2`,

  // Only endpoints whose latest attempt failed have a row.
  `create table log_failures (
    endpoint_uid bigint primary key,
    workspace_uid bigint not null,
    since bigint not null,
    failed_at bigint not null,
    error_code text not null
  ) with (fillfactor = 80)`,
  `create index log_failures_by_age on log_failures (since, endpoint_uid)`,
  `create index log_pauses_by_age on log_pauses (changed_at, endpoint_uid) where change = 'paused'`,
];

const pureFunction = (signature: string, body: string): string =>
  `create function ${signature} language sql immutable parallel safe as $$ select ${body} $$`;

/** A stored URL has no login, and its origin has one spelling. The lengths keep within an index entry. */
const ENDPOINT_INDEXES = [
  pureFunction(
    'url_place(url text) returns text',
    `lower(left(substr(url, strpos(url, '://') + 3), 500))`,
  ),
  // Backwards, the hosts of one domain are neighbours.
  pureFunction(
    'url_host_backwards(url text) returns text',
    `reverse(rtrim(left(substring(url from '://([[][^]]*[]]|[^:/#\\x3f]*)'), 500), '.'))`,
  ),
  `create index endpoints_by_place on endpoints (url_place(url) collate "C")`,
  `create index endpoints_by_host on endpoints (url_host_backwards(url) collate "C", created_at, uid)`,
  `create index endpoints_by_id on endpoints (id)`,
  `create index endpoints_by_age on endpoints (created_at, uid)`,
  `create index endpoints_disabled on endpoints (updated_at, uid) include (disabled_reason)
    where status = 'disabled'`,
];

/** As pg_trgm would, but not every Postgres has that extension, or lets Hookjet's role add it. */
const WORKSPACE_INDEXES = [
  pureFunction(
    'fold_case(words text) returns text',
    `lower(case when octet_length(words) = length(words) then words else
      translate(words, '${CAPITALS.join('')}', '${CAPITALS.map((letter) => letter.toLowerCase()).join('')}') end)`,
  ),
  pureFunction(
    'fragments_of(words text) returns text[]',
    `array(select substr(words, place, size)
      from generate_series(1, 3) as size, generate_series(1, length(words) - size + 1) as place)`,
  ),
  `create index workspaces_by_fragment on workspaces
    using gin (fragments_of(fold_case(E'\\n' || id || E'\\n' || name || E'\\n')) collate "C")
    with (fastupdate = off)`,
  `create index workspaces_suspended on workspaces (id) where suspended`,
];

/** The old ones have the names that Postgres gave them. */
const DROP_EVENT_INDEXES = `
  drop index log_events_workspace_uid_id_idx, log_events_workspace_uid_reference_acceptance_idx`;

/** The settings are locked only once the log has been read, and the log's readers only at the very end. */
const STATEMENTS = [
  ...EVENT_INDEXES,
  ...ROLLUPS,
  ...ENDPOINT_INDEXES,
  ...WORKSPACE_INDEXES,
  DROP_EVENT_INDEXES,
];

export class LookAcrossWorkspaces extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
