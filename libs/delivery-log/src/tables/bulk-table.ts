import type { ClientBase } from 'pg';
import { binaryArray, BinaryValues, type ColumnType, type ColumnValue } from './binary-values';
import { copyIn } from './copy-in';

/** Encoding this many takes a few milliseconds, for which nothing else in the process runs. */
const ROWS_PER_STATEMENT = 2500;
/** The binary format's signature, with no flags and no extension, and its end. */
const COPY_HEAD = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const NO_MORE_ROWS = -1;

function* inStatements<Row>(rows: readonly Row[]): Generator<readonly Row[]> {
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    yield rows.slice(start, start + ROWS_PER_STATEMENT);
  }
}

type Columns<Row> = Record<string, [type: ColumnType, value: (row: Row) => ColumnValue]>;

interface Conflicts {
  readonly key: readonly string[];
  /** What follows `do update set`. The row that is there is called `old`; by default it stays. */
  readonly merge?: string;
}

/** Writes many rows in one statement. */
export class BulkTable<Row> {
  private readonly copy: string;
  private readonly upsert: string;

  constructor(
    table: string,
    private readonly columns: Columns<Row>,
    private readonly conflicts: Conflicts,
  ) {
    const arrays = Object.values(columns).map(([type], at) => `unnest($${at + 1}::${type}[])`);
    const names = Object.keys(columns).join(', ');
    this.copy = `copy ${table} (${names}) from stdin (format binary)`;
    this.upsert = `insert into ${table} as old (${names}) select ${arrays.join(', ')}
      on conflict (${conflicts.key.join(', ')})`;
  }

  /** `assumeNew` saves Postgres much of its work, and fails if a row is already there. */
  write(client: ClientBase, rows: readonly Row[], assumeNew = false): Promise<void> {
    if (assumeNew) return this.copyRows(client, rows);
    const { merge } = this.conflicts;
    const action = merge ? `do update set ${merge}` : 'do nothing';
    return this.run(client, `${this.upsert} ${action}`, rows);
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

  private async copyRows(client: ClientBase, rows: readonly Row[]): Promise<void> {
    const columns = Object.values(this.columns).map(([type, valueIn]) => ({ type, valueIn }));
    for (const part of inStatements(rows)) {
      const data = new BinaryValues();
      data.addBytes(COPY_HEAD);
      for (const row of part) {
        data.addInt16(columns.length);
        for (const { type, valueIn } of columns) data.add(type, valueIn(row));
      }
      data.addInt16(NO_MORE_ROWS);
      await copyIn(client, this.copy, data.finish());
    }
  }

  private async run(client: ClientBase, sql: string, rows: readonly Row[]): Promise<void> {
    for (const part of inStatements(rows)) {
      const arrays = Object.values(this.columns).map(([type, value]) =>
        binaryArray(type, part.map(value)),
      );
      await client.query(sql, arrays);
    }
  }
}
