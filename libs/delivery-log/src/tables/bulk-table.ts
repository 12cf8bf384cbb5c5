import type { ClientBase, Pool } from 'pg';
import { binaryArray, type ColumnType, type ColumnValue } from './binary-array';

/** Encoding this many takes a few milliseconds, for which nothing else in the process runs. */
const ROWS_PER_STATEMENT = 2500;

type Columns<Row> = Record<string, [type: ColumnType, value: (row: Row) => ColumnValue]>;

interface Conflicts {
  readonly key: readonly string[];
  /** What follows `do update set`. The row that is there is called `old`; by default it stays. */
  readonly merge?: string;
}

/** Writes many rows in one statement, as one array for each column. */
export class BulkTable<Row> {
  private readonly insert: string;
  private readonly upsert: string;

  constructor(
    table: string,
    private readonly columns: Columns<Row>,
    private readonly conflicts: Conflicts,
  ) {
    const arrays = Object.values(columns).map(([type], at) => `unnest($${at + 1}::${type}[])`);
    const names = Object.keys(columns).join(', ');
    this.insert = `insert into ${table} as old (${names}) select ${arrays.join(', ')}`;
    this.upsert = `${this.insert} on conflict (${conflicts.key.join(', ')})`;
  }

  /** `assumeNew` saves Postgres a quarter of its work, and fails if a row is already there. */
  write(client: ClientBase | Pool, rows: readonly Row[], assumeNew = false): Promise<void> {
    const { merge } = this.conflicts;
    const action = merge ? `do update set ${merge}` : 'do nothing';
    return this.run(client, assumeNew ? this.insert : `${this.upsert} ${action}`, rows);
  }

  /** Each takes the place of the row that is there, if that differs and passes the test. */
  replace(client: ClientBase, rows: readonly Row[], test = 'true'): Promise<void> {
    const names = Object.keys(this.columns).filter((name) => !this.conflicts.key.includes(name));
    const [old, excluded] = ['old', 'excluded'].map(
      (row) => `row(${names.map((name) => `${row}.${name}`).join(', ')})`,
    );
    const action = `do update set (${names.join(', ')}) = ${excluded}
      where ${old} is distinct from ${excluded} and ${test}`;
    return this.run(client, `${this.upsert} ${action}`, rows);
  }

  private async run(client: ClientBase | Pool, sql: string, rows: readonly Row[]): Promise<void> {
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      const part = rows.slice(start, start + ROWS_PER_STATEMENT);
      const arrays = Object.values(this.columns).map(([type, value]) =>
        binaryArray(type, part.map(value)),
      );
      await client.query(sql, arrays);
    }
  }
}
