import Table from 'cli-table3';
import { harmless, harmlessLines, indentJson } from '@hookjet/text';

/** Headings, each with the member that it shows or a way to work it out. */
export type Columns<Row> = Record<string, keyof Row | ((row: Row) => unknown)>;

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const PLAIN = {
  chars: { ...Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])), middle: '  ' },
  style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] },
};

export const say = (line = ''): void => console.log(harmless(line));
/** For what is not the result, so that it stays out of a pipe. */
export const note = (line: string): void => console.error(harmless(line));

export const printJson = (value: unknown): void =>
  console.log(harmlessLines(JSON.stringify(value, null, 2)));
/** Its numbers stay as they were written. */
export const printJsonText = (json: string): void => console.log(harmlessLines(indentJson(json)));
export const printJsonLine = (value: unknown): void => say(JSON.stringify(value));

export function cell(value: unknown): string {
  if (value === null || value === undefined || value === '') return '-';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map(cell).join(', ') || '-';
  return harmless(typeof value === 'string' ? value : JSON.stringify(value));
}

function printGrid(rows: string[][]): void {
  // The library's layout time grows with the square of the rows, so long lists go in parts.
  for (let start = 0; start < rows.length; start += 500) {
    const table = new Table(PLAIN);
    table.push(...rows.slice(start, start + 500));
    console.log(table.toString().replace(/ +$/gm, ''));
  }
}

export function printTable<Row>(rows: readonly Row[], columns: Columns<Row>): void {
  const cellsOf = (row: Row): string[] =>
    Object.values(columns).map((column) =>
      cell(typeof column === 'function' ? column(row) : row[column]),
    );
  printGrid([Object.keys(columns), ...rows.map(cellsOf)]);
}

/** One member a line. */
export function printFields(fields: object): void {
  printGrid(Object.entries(fields).map(([name, value]) => [harmless(name), cell(value)]));
}
