import { DOCUMENT_SCHEMA, ENTRY_SCHEMA, ProfileBook } from '@hookjet/profiles';
import type { OpenAPIObject } from '@nestjs/swagger';

/** OpenAPI 3.0 has its own way to say null. */
function withNullable(value: unknown): unknown {
  const { type } = Object(value) as { type?: unknown };
  return Array.isArray(type)
    ? { ...(value as object), type: String(type[0]), nullable: true }
    : value;
}

type Described = Record<string, unknown> & { properties: Record<string, object> };

const schemaWithout = (schema: object, unwanted?: string): Described =>
  JSON.parse(JSON.stringify(schema), (keyword, value) =>
    keyword === unwanted ? undefined : withNullable(value),
  ) as Described;

/** A profile is checked by a JSON Schema of its own, so no class describes it. */
export function describeProfiles({ components }: OpenAPIObject): void {
  // Any field may be inherited.
  const own = schemaWithout(DOCUMENT_SCHEMA, 'required');
  const entry = schemaWithout(ENTRY_SCHEMA, 'required');
  const byName = {
    type: 'object',
    description: 'Changes to the inherited catalog, by name. Null drops an entry',
    additionalProperties: { ...entry, nullable: true },
  };
  own.properties.event_types = { oneOf: [own.properties.event_types, byName] };
  Object.assign(components?.schemas ?? {}, {
    Profile: { ...schemaWithout(DOCUMENT_SCHEMA), example: new ProfileBook().document('standard') },
    PutProfile: { ...own, example: { extends: 'standard', retry: { delays: ['1m', '1h'] } } },
    CatalogEntry: schemaWithout(ENTRY_SCHEMA),
    PutCatalogEntry: { ...entry, example: { description: 'A note is ready.', explicit: true } },
  });
}
