import type { EndpointUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { parseHost } from '../endpoints/host';
import type { FoundWorkspace } from './search-views';

/** As the index `workspaces_by_fragment` has it. The line breaks mark where each name begins and ends. */
const NAMES = String.raw`fold_case(E'\n' || id || E'\n' || name || E'\n')`;

/** The index finds those that have each run of three letters, without a pattern to escape. */
const holding = (words: string, closeness: number): string => `(
  select ${closeness} as closeness, id, name, profile, suspended from workspaces
  where strpos(${NAMES}, fold_case(${words})) > 0
    and fragments_of(${NAMES}) collate "C" @> fragments_of(fold_case(${words}))
  limit $2)`;

/** A whole id or name, then the start of one, then any part. */
const WORKSPACES = String.raw`
  select id, name, profile, suspended from (
    ${holding(String.raw`E'\n' || $1 || E'\n'`, 1)}
    union all ${holding(String.raw`E'\n' || $1`, 2)}
    union all ${holding('$1', 3)}) as found
  group by 1, 2, 3, 4 order by id <> $1, min(closeness), id limit $2`;

/** Without a pattern, and by an index that sorts by bytes. */
const startingWith = (key: string, start: string): string => `
  select uid::float8 from endpoints
  where ${key} collate "C" >= ${start} and ${key} collate "C" < ${start} || chr(1114111)
  order by ${key} collate "C" limit $2`;

const BY_ID = 'select uid::float8 from endpoints where id = any($1) limit $2';
const BY_URL = startingWith('url_place(url)', `url_place('://' || $1)`);
const BY_HOST = `
  (select uid::float8 from endpoints where url_host_backwards(url) collate "C" = reverse($1)
    order by created_at desc, uid desc limit $2)
  union all (${startingWith('url_host_backwards(url)', `reverse('.' || $1)`)})`;

const SCHEME_AND_LOGIN = /^(https?:\/\/)?([^/?#]*@)?/i;

/** Finds workspaces and endpoints by what someone has typed, whatever its letter case. */
@Injectable()
export class SettingsSearch {
  constructor(private readonly database: Database) {}

  async workspaces(text: string, limit: number): Promise<FoundWorkspace[]> {
    return (await this.database.pool.query<FoundWorkspace>(WORKSPACES, [text, limit])).rows;
  }

  /** By id, by the start of the URL with or without its scheme, and by host or domain. */
  async endpoints(text: string, ids: readonly string[], limit: number): Promise<EndpointUid[]> {
    const [, authority = '', rest = ''] =
      /^([^/?#]*)(.*)$/s.exec(text.replace(SCHEME_AND_LOGIN, '')) ?? [];
    const host = parseHost(authority);
    const named = await this.uids(BY_ID, ids, limit);
    if (!host) return named;

    const { hostname, port } = host;
    const origin = URL.parse(/^https?:\/\//i.test(text) ? text : `https://${authority}`)?.host;
    const isHostOnly = port === undefined && rest.length <= 1;
    // `URL` reads a number as an address, but one that stands alone is an id or a reference.
    const starts = /^\d+$/.test(authority) ? [] : [authority, origin ?? authority];
    const found = await Promise.all([
      ...(isHostOnly ? [this.uids(BY_HOST, hostname, limit)] : []),
      ...[...new Set(starts)].map((start) => this.uids(BY_URL, start + rest, limit)),
    ]);
    return [...new Set([...named, ...found.flat()])].slice(0, limit);
  }

  private async uids(query: string, wanted: unknown, limit: number): Promise<EndpointUid[]> {
    const { rows } = await this.database.pool.query<{ uid: EndpointUid }>(query, [wanted, limit]);
    return rows.map(({ uid }) => uid);
  }
}
