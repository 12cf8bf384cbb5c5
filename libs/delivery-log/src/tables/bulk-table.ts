import type { ClientBase, Pool } from 'pg';
import { binaryArray, type ColumnType, type ColumnValue } from './binary-array';

/** Encoding this many takes a few milliseconds, for which nothing else in the process runs. */
const ROWS_PER_STATEMENT = 2500;

type Columns<Row> = Record<string, [type: ColumnType, value: (row: Row) => ColumnValue]>;

/** Writes many rows in one statement, as one array for each column. */
export class BulkTable<Row> {
  private readonly insert: string;

  /** In `onConflict` the row that is already there is called `old`. */
  constructor(
    table: string,
    private readonly columns: Columns<Row>,
    private readonly onConflict: string,
  ) {
    const arrays = Object.values(columns).map(([type], at) => `unnest($${at + 1}::${type}[])`);
    const names = Object.keys(columns).join(', ');
    this.insert = `insert into ${table} as old (${names}) select ${arrays.join(', ')}`;
  }

  /** `assumeNew` saves Postgres a quarter of its work, and fails if a row is already there. */
  async write(client: ClientBase | Pool, rows: readonly Row[], assumeNew = false): Promise<void> {
    const sql = assumeNew ? this.insert : `${this.insert} on conflict ${this.onConflict}`;
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      const part = rows.slice(start, start + ROWS_PER_STATEMENT);
      const arrays = Object.values(this.columns).map(([type, value]) =>
        binaryArray(type, part.map(value)),
      );
      await client.query(sql, arrays);
    }
  }
}
