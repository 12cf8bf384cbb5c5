import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { usageCsv } from './usage-csv';

test('no two ids become one cell', async () => {
  const rows = Readable.from(['=a', "'=a", "''=a", "a'"].map((workspace) => ({ workspace })));
  const lines = (await text(usageCsv(rows, () => undefined))).trim().split('\r\n').slice(1);
  expect(lines.map((line) => line.split(',')[0])).toEqual(["'=a", "''=a", "'''=a", "a'"]);
});
