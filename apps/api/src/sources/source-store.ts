import type { SourceBinding, SourcePosition } from '@hookjet/broker';
import type { SourceMap } from '@hookjet/policy';
import { Database, type Transaction } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { ClientBase } from 'pg';

export interface Source extends SourceBinding {
  /** `new`, `all` or a time, as it was asked for. */
  readonly start: string;
  /** The ids of those that its events may be for; null for all. */
  readonly workspaces: readonly string[] | null;
  readonly map: SourceMap | null;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}

const SELECT = `select name, revision, stream, subject, start, max_bytes as "maxBytes", workspaces,
  map, position, created_at as "createdAt", updated_at as "updatedAt" from sources`;

const SAVE = `
  insert into sources (name, revision, stream, subject, start, max_bytes, workspaces, map, position,
    created_at, updated_at)
  values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
  on conflict (name) do update
  set (revision, subject, max_bytes, workspaces, map, updated_at) = ($2, $4, $6, $7, $8, $11)`;

const asJson = (value: object | null): string | null => value && JSON.stringify(value);

/** The table of sources. */
@Injectable()
export class SourceStore {
  constructor(private readonly database: Database) {}

  async all(): Promise<Source[]> {
    return (await this.database.pool.query<Source>(`${SELECT} order by name`)).rows;
  }

  async find(name: string): Promise<Source | undefined> {
    return (await this.database.pool.query<Source>(`${SELECT} where name = $1`, [name])).rows[0];
  }

  /** Whatever changes a source's row, its consumer or its stream does so inside this. */
  locked<Result>(
    name: string,
    work: (source: Source | undefined, transaction: Transaction) => Promise<Result>,
  ): Promise<Result> {
    return this.database.transaction(async (transaction) => {
      const { client } = transaction;
      await client.query(`select pg_advisory_xact_lock(hashtext('hookjet source'), hashtext($1))`, [
        name,
      ]);
      const { rows } = await client.query<Source>(`${SELECT} where name = $1`, [name]);
      return work(rows[0], transaction);
    });
  }

  async save(client: ClientBase, source: Source): Promise<void> {
    const { name, revision, stream, subject, start, maxBytes, createdAt, updatedAt } = source;
    const documents = [source.workspaces, source.map, source.position].map(asJson);
    const plain = [name, revision, stream, subject, start, maxBytes];
    await client.query(SAVE, [...plain, ...documents, createdAt, updatedAt]);
  }

  async remove(client: ClientBase, name: string): Promise<void> {
    await client.query('delete from sources where name = $1', [name]);
  }

  /** It is needed only if the broker loses the consumer. */
  async savePosition({ name, revision }: Source, position: SourcePosition): Promise<void> {
    const query = 'update sources set position = $3 where name = $1 and revision = $2';
    await this.database.pool.query(query, [name, revision, asJson(position)]);
  }
}
