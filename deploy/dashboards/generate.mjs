// Writes the dashboards as JSON into the chart, or into the directory given as an argument.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { diagnosis } from './diagnosis.mjs';
import { overview } from './overview.mjs';

const directory = process.argv[2] ?? join(import.meta.dirname, '../helm/hookjet/dashboards');
const style = { ...(await resolveConfig(import.meta.filename)), parser: 'json' };

for (const dashboard of [overview, diagnosis]) {
  const json = await format(JSON.stringify(dashboard), style);
  await writeFile(join(directory, `${dashboard.uid}.json`), json);
}
