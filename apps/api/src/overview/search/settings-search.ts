import type { EndpointUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { parseHost } from '../endpoints/host';
import type { FoundWorkspace } from './search-views';

/** As the index `workspaces_by_fragment` has it. The line breaks mark where each name begins and ends. */
const NAMES = String.raw`fold_case(E'\n' || id || E'\n' || name || E'\n')`;

/** The index finds those that have each of the fragments $3, and there is no pattern to escape. */
const HOLDING = `
  select id, name, profile, suspended, ${NAMES} as names, fold_case($1) as wanted from workspaces
  where strpos(${NAMES}, fold_case($1)) > 0
    and fragments_of(${NAMES}) collate "C" @> array(select fold_case(unnest($3::text[])))
  limit $2`;

interface Holder extends FoundWorkspace {
  /** Both with their case folded. */
  readonly names: string;
  readonly wanted: string;
}

/** A common fragment takes long to look up, and a few narrow the search as well as all would. */
const MOST_FRAGMENTS = 8;

function fragmentsOf(text: string): string[] {
  const letters = [...text];
  const step = Math.max(3, Math.ceil(letters.length / MOST_FRAGMENTS));
  const fragments: string[] = [];
  for (let end = letters.length; end > 0; end -= step) {
    fragments.push(letters.slice(Math.max(0, end - 3), Math.max(3, end)).join(''));
  }
  return fragments;
}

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

  /** Those with this whole id or name come first, then those with one that begins so. */
  async workspaces(text: string, limit: number): Promise<FoundWorkspace[]> {
    const some = await this.holding(text, limit);
    // The closest may be among those that were left out.
    const closest = some.length < limit ? [] : [`\n${text}\n`, `\n${text}`];
    const all = [some, ...(await Promise.all(closest.map((it) => this.holding(it, limit))))].flat();
    const wanted = some[0]?.wanted;
    const distance = ({ id, names }: Holder): number =>
      id === text
        ? 0
        : 3 - [`\n${wanted}\n`, `\n${wanted}`].filter((it) => names.includes(it)).length;
    return [...new Map(all.map((found) => [found.id, found])).values()]
      .sort((a, b) => distance(a) - distance(b) || a.id.localeCompare(b.id))
      .slice(0, limit)
      .map(({ id, name, profile, suspended }) => ({ id, name, profile, suspended }));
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

  private async holding(text: string, limit: number): Promise<Holder[]> {
    return (await this.database.pool.query<Holder>(HOLDING, [text, limit, fragmentsOf(text)])).rows;
  }

  private async uids(query: string, wanted: unknown, limit: number): Promise<EndpointUid[]> {
    const { rows } = await this.database.pool.query<{ uid: EndpointUid }>(query, [wanted, limit]);
    return rows.map(({ uid }) => uid);
  }
}
