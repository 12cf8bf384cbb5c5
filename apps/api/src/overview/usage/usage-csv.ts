import { pipeline, type Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import type { UsageView } from './usage-fields';

const COLUMNS = ['workspace', 'start', 'events', 'deliveries', 'attempts', 'succeeded', 'dead'];

/** Whether an `Accept` header ranks CSV above JSON. Of two with one weight, the first named wins. */
export function prefersCsv(accept = ''): boolean {
  const [best] = accept
    .toLowerCase()
    .split(',')
    .map((range) => ({
      type: range.split(';')[0]?.trim() ?? '',
      weight: Number(/;\s*q=([\d.]+)/.exec(range)?.[1] ?? 1),
    }))
    .filter(({ type, weight }) => weight > 0 && ['text/csv', 'application/json'].includes(type))
    .sort((a, b) => b.weight - a.weight);
  return best?.type === 'text/csv';
}

/** If reading fails, so does the stream, and a download that is cut short cannot pass for whole. */
export function usageCsv(
  rows: AsyncIterable<UsageView>,
  onError: (error: Error) => void,
): Readable {
  const csv = stringify({
    header: true,
    columns: COLUMNS,
    record_delimiter: 'windows',
    // An id is anyone's text. Where a spreadsheet splits at semicolons, one could begin a formula too.
    escape_formulas: true,
    // Or `=a` and `'=a` would be billed as one.
    cast: { string: (text) => text.replace(/^'/, "''") },
    quoted_match: /;/,
  });
  return pipeline(rows, csv, (error) => error && onError(error));
}
