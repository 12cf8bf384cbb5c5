import { Settings } from '@hookjet/settings';
import { Injectable } from '@nestjs/common';
import { Database } from '../database';
import { columnsOf, type Grounds, type KeptRefusal, type NewRefusal } from './refusal';

/** What a row takes besides its message, so that the bound also limits their number. */
const ROW_BYTES = 1024;

const GROUNDS = 'code, detail, workspace, event_id, event_type, reference, recipients';
const TOLD = `refused_at, transport, producer_key_id, source, ${GROUNDS}`;

const ADD = `insert into refusals (${TOLD})
  select ${TOLD} from json_populate_recordset(null::refusals, $1)`;

/** Takes them from the front while there is room. One that is there already is not added again. */
const KEEP = `
  with given as (
    select ${TOLD}, origin, published_at, subject, kept_bytes, message.*
    from json_populate_recordset(null::refusals, $1) with ordinality as refusal
    join unnest($2::text[], $3::bytea[]) with ordinality as message (headers, body, place)
      on message.place = refusal.ordinality
  ), known as (
    select origin from refusals where origin in (select origin from given)
  ), fresh as (
    select *, sum(kept_bytes) over (order by place) - kept_bytes as bytes_before
    from given where origin not in (select origin from known)
  ), fitting as (
    select * from fresh where bytes_before < $4::bigint -
      (select coalesce(sum(kept_bytes), 0) from refusals where kept_bytes is not null)
  ), added as (
    insert into refusals (${TOLD}, origin, published_at, subject, headers, body, kept_bytes)
    select ${TOLD}, origin, published_at, subject, headers::json, body, kept_bytes
    from fitting order by place
    on conflict (origin) do nothing
  )
  select origin from known union all select origin from fitting`;

const AMEND = `update refusals old set (${GROUNDS}) = (${GROUNDS.replace(/\w+/g, 'given.$&')})
  from json_populate_recordset(null::refusals, $1) given where old.id = given.id`;

const rowOf = (refusal: NewRefusal): object => ({
  ...columnsOf(refusal),
  refused_at: new Date(refusal.refusedAt),
  transport: refusal.transport,
  producer_key_id: refusal.producerKeyId,
  source: refusal.source,
});

@Injectable()
export class RefusalWriter {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async add(refusals: readonly NewRefusal[]): Promise<void> {
    await this.database.pool.query(ADD, [JSON.stringify(refusals.map(rowOf))]);
  }

  /** Resolves to the origins of those that are kept now. For the others there is no room. */
  async keep(refusals: readonly KeptRefusal[]): Promise<Set<string>> {
    const headers = refusals.map(({ message }) => JSON.stringify(message.headers ?? {}));
    const rows = refusals.map(({ message, ...refusal }, index) => ({
      ...rowOf(refusal),
      origin: message.origin,
      published_at: new Date(message.publishedAt),
      subject: message.subject?.replaceAll('\0', '\uFFFD'),
      kept_bytes: ROW_BYTES + message.body.length + (headers[index] as string).length,
    }));
    const bodies = refusals.map(({ message }) => message.body);
    const values = [JSON.stringify(rows), headers, bodies, this.settings.maxRefusalBytes];
    const kept = await this.database.pool.query<{ origin: string }>(KEEP, values);
    return new Set(kept.rows.map(({ origin }) => origin));
  }

  /** They were tried again, and these are the grounds now. */
  async amend(refusals: ReadonlyMap<number, Grounds>): Promise<void> {
    if (refusals.size === 0) return;
    const rows = [...refusals].map(([id, grounds]) => ({ id, ...columnsOf(grounds) }));
    await this.database.pool.query(AMEND, [JSON.stringify(rows)]);
  }

  /** They could not even be read again, so only the cause changes. */
  async explain(ids: readonly number[], { code, detail }: Grounds): Promise<void> {
    const query = 'update refusals set code = $2, detail = $3 where id = any($1)';
    await this.database.pool.query(query, [ids, code, detail]);
  }

  async remove(ids: readonly number[]): Promise<void> {
    if (ids.length > 0)
      await this.database.pool.query('delete from refusals where id = any($1)', [ids]);
  }
}
