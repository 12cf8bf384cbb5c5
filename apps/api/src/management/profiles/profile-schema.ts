import { DOCUMENT_SCHEMA, ProfileBook } from '@hookjet/profiles';
import type { OpenAPIObject } from '@nestjs/swagger';

/** OpenAPI 3.0 has its own way to say null. */
function withNullable(value: unknown): unknown {
  const { type } = Object(value) as { type?: unknown };
  return Array.isArray(type)
    ? { ...(value as object), type: String(type[0]), nullable: true }
    : value;
}

const schemaWithout = (unwanted?: string): object =>
  JSON.parse(JSON.stringify(DOCUMENT_SCHEMA), (keyword, value) =>
    keyword === unwanted ? undefined : withNullable(value),
  ) as object;

/** A profile is checked by a JSON Schema of its own, so no class describes it. */
export function describeProfiles({ components }: OpenAPIObject): void {
  Object.assign(components?.schemas ?? {}, {
    Profile: { ...schemaWithout(), example: new ProfileBook().document('standard') },
    // Any field may be inherited.
    PutProfile: {
      ...schemaWithout('required'),
      example: { extends: 'standard', retry: { delays: ['1m', '1h'] } },
    },
  });
}
