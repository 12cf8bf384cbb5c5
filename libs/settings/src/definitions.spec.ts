import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { definitions, variableOf } from './definitions';

it('the manual lists every setting once, with its default, and no others', () => {
  const manual = readFileSync(join(__dirname, '../../../docs/configuration.md'), 'utf8');
  // A default that is a value stands in backticks; one in words describes being unset.
  const rows = [...manual.matchAll(/^\| `(HOOKJET_\w+)` +\| (?:`([^`]+)` +\|)?/gm)];
  const documented = rows.map(([, name, preset]) => `${name}=${preset ?? ''}`);
  const defined = Object.entries(definitions).map(
    ([field, { preset }]) => `${variableOf(field)}=${preset ?? ''}`,
  );
  expect(documented.sort()).toEqual(defined.sort());
});
