import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CHART, readText } from './support/chart';
import { ROOT, run, scratchDirectory } from './support/tools';

const contents = (directory: string) =>
  readdirSync(directory).map((name) => [name, JSON.parse(readText(join(directory, name)))]);

test('the committed JSON is what `npm run dashboards` writes', () => {
  const scratch = scratchDirectory();
  run('node', ['deploy/dashboards/generate.mjs', scratch.path]);
  expect(contents(join(ROOT, CHART, 'dashboards'))).toEqual(contents(scratch.path));
});
