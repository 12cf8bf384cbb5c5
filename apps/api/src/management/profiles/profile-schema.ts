import { DOCUMENT_SCHEMA } from '@hookjet/profiles';

/** Any field may be inherited, so none is required; and OpenAPI 3.0 has its own way to say null. */
function inOpenApiTerms(keyword: string, value: unknown): unknown {
  if (keyword === 'required' || keyword === 'durationWithin') return undefined;
  const { type } = Object(value) as { type?: unknown };
  return Array.isArray(type)
    ? { ...(value as object), type: String(type[0]), nullable: true }
    : value;
}

export const PROFILE_SCHEMA = JSON.parse(JSON.stringify(DOCUMENT_SCHEMA), inOpenApiTerms) as object;
