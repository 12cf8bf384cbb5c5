import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOCUMENT_SCHEMA } from './document-schema';

const pathsIn = (schema, prefix = '') =>
  Object.entries(schema.properties).flatMap(([name, field]) =>
    field.properties ? pathsIn(field, `${prefix}${name}.`) : [prefix + name],
  );

test('the manual explains every field of a profile', () => {
  const page = readFileSync(join(__dirname, '../../../docs/profiles.md'), 'utf8');
  const paths = pathsIn(DOCUMENT_SCHEMA);
  expect(paths).toContain('ids.event.prefix');
  expect(paths.filter((path) => !page.includes(`\`${path}\``))).toEqual([]);
});
