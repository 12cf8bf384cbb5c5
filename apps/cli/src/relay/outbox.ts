import type { OutboxDatabase } from './outbox-database';
import { NEW, STUCK, WAITING } from './schema';

/** The most that HOOKJET_MAX_EVENT_BYTES can be. A larger row is never read into memory. */
const MAX_ROW_BYTES = 32 * 2 ** 20;
/** What a request holds for each row besides its event. */
const WRAPPING_BYTES = 100;

export interface Row {
  readonly key: string;
  /** Where it lay when it was read. */
  readonly ctid: string;
  readonly queue: string;
  readonly insertedAt: Date;
  /** About what it adds to a request. */
  readonly bytes: number;
  /** Null if it is over `MAX_ROW_BYTES`. */
  readonly event: string | null;
}

/** A batch has at least one row, however large that is. */
export interface BatchSize {
  readonly rows: number;
  readonly bytes: number;
}

/** A workspace's queue waits for its first row, so the rows behind that need no time or cause. */
export interface Move {
  readonly row: Row;
  readonly queue: string;
  readonly retryAfterSeconds?: number;
  readonly cause?: string;
}

export interface Backlog {
  /** All but the stuck ones. */
  readonly rows: number;
  readonly oldestSeconds: number;
  readonly stuckRows: number;
}

/** Takes the candidates that fit in $1 rows and $2 bytes. A large value is not read to size it. */
const batchOf = (candidates: string): string => `
  select key, ctid, queue, bytes,
    least(greatest(inserted_at, 'epoch'), '9999-01-01') as "insertedAt",
    case when octet_length(event) <= ${MAX_ROW_BYTES} then event end as event
  from (
    select *, octet_length(event) + ${WRAPPING_BYTES} as bytes, row_number() over so_far as place,
      sum(octet_length(event) + ${WRAPPING_BYTES}) over so_far as total
    from (${candidates}) candidates
    window so_far as (order by id rows unbounded preceding)
  ) sized
  where place = 1 or place <= $1::bigint and total <= $2::bigint
  order by place`;

/** There is no cursor: a row leaves when it is done, so one that commits late is simply found. */
const NEW_ROWS = batchOf(`
  select ctid, * from hookjet_outbox where queue = '${NEW}' order by id limit $1`);

const WAITING_ROWS = batchOf(`
  select front.* from unnest($3::text[]) due (name), lateral (
    select ctid, * from hookjet_outbox where queue = due.name order by id limit $4
  ) front`);

const STUCK_ROWS = batchOf(`
  select ctid, * from hookjet_outbox
  where queue = '${STUCK}' and retry_at <= now() order by retry_at limit $1`);

/** Steps through the index from each queue's first row to the next one's, whatever lies between. */
const WAITING_QUEUES = `
  with recursive heads as (
    (select queue, retry_at from hookjet_outbox where queue > $1 order by queue, id limit 1)
    union all
    select following.* from heads, lateral (
      select queue, retry_at from hookjet_outbox where queue > heads.queue order by queue, id limit 1
    ) following
  )
  select queue, coalesce(retry_at <= now(), true) as "isDue" from heads limit $2`;

const OCCUPIED = `
  select name from unnest($1::text[]) names (name), lateral (
    select from hookjet_outbox where queue = name order by id limit 1
  ) head`;

/**
 * The place finds a row quickly whatever the statistics say, and the key proves that it is the same.
 * A row that has been changed meanwhile is missed, and so sent again, which is harmless.
 */
const THESE = 'ctid = any($1::tid[]) and key = any($2::uuid[])';

const MOVE = `
  update hookjet_outbox set
    queue = ($3::text[])[array_position($2, key)],
    retry_at = now() + make_interval(secs => ($4::float8[])[array_position($2, key)]),
    cause = ($5::text[])[array_position($2, key)]
  where ${THESE}`;

const BACKLOG = `
  select count(*) filter (where queue <> '${STUCK}')::float8 as rows,
    count(*) filter (where queue = '${STUCK}')::float8 as "stuckRows",
    greatest(0, extract(epoch from now())
      - extract(epoch from min(inserted_at) filter (where queue <> '${STUCK}')))::float8
      as "oldestSeconds"
  from hookjet_outbox`;

const identify = (rows: readonly Row[]): string[][] => [
  rows.map(({ ctid }) => ctid),
  rows.map(({ key }) => key),
];

/** Every statement on the table `hookjet_outbox`. */
export class Outbox {
  constructor(private readonly database: OutboxDatabase) {}

  /** A relay that could read rows but not delete them would send them for ever. */
  async check(): Promise<void> {
    await this.newRows({ rows: 0, bytes: 0 });
    await this.move([]);
    await this.remove([]);
  }

  newRows({ rows, bytes }: BatchSize): Promise<Row[]> {
    return this.database.query(NEW_ROWS, [rows, bytes]);
  }

  /** The front of each of these queues, in equal shares. */
  waitingRows(queues: readonly string[], { rows, bytes }: BatchSize): Promise<Row[]> {
    const share = Math.max(1, Math.floor(rows / queues.length));
    return this.database.query(WAITING_ROWS, [rows, bytes, queues, share]);
  }

  /** Those whose next try is due. */
  stuckRows({ rows, bytes }: BatchSize): Promise<Row[]> {
    return this.database.query(STUCK_ROWS, [rows, bytes]);
  }

  /** A page of the workspaces' queues, by name. */
  waitingQueues(limit: number, after = WAITING): Promise<{ queue: string; isDue: boolean }[]> {
    return this.database.query(WAITING_QUEUES, [after, limit]);
  }

  /** Those of these queues that have rows. */
  async occupied(queues: readonly string[]): Promise<Set<string>> {
    const found = await this.database.query<{ name: string }>(OCCUPIED, [queues]);
    return new Set(found.map(({ name }) => name));
  }

  async move(moves: readonly Move[]): Promise<void> {
    await this.database.query(MOVE, [
      ...identify(moves.map(({ row }) => row)),
      moves.map(({ queue }) => queue),
      moves.map(({ retryAfterSeconds }) => retryAfterSeconds),
      moves.map(({ cause }) => cause),
    ]);
  }

  async remove(rows: readonly Row[]): Promise<void> {
    await this.database.query(`delete from hookjet_outbox where ${THESE}`, identify(rows));
  }

  /** This reads the whole table, but for large events' text. */
  async backlog(): Promise<Backlog | undefined> {
    return (await this.database.query<Backlog>(BACKLOG))[0];
  }
}
